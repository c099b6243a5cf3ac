package ec2

import (
	"slices"
	"strconv"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/text/humanize"
)

// EC2's bounds on MaxResults. Only route tables have the smaller maximum.
const (
	minPageSize      = 5
	maxPageSize      = 1000
	maxTablePageSize = 100
)

// A pageRequest is the page that a Describe action asks for. Its zero value asks for everything.
type pageRequest struct {
	size int
	// after is the position in the list of the last item of the page before.
	after int
}

// page reads MaxResults and NextToken, for a request that lists the IDs of some resources of a kind, or none.
func (p *params) page(kind string, ids []string) pageRequest {
	var page pageRequest
	if p.has("MaxResults") {
		text, most := p.optional("MaxResults"), maxPageSize
		if kind == RouteTable {
			most = maxTablePageSize
		}
		page.size, _ = strconv.Atoi(text) // What is no number gives 0.
		if page.size < minPageSize || page.size > most {
			p.fail(invalidParameter("MaxResults", text))
		}
		if len(ids) > 0 {
			p.fail(badRequest("InvalidParameterCombination", "A list of IDs cannot be used with the parameter MaxResults."))
		}
	}
	if token := p.optional("NextToken"); token != "" {
		page.after, _ = strconv.Atoi(token)
		if page.after <= 0 {
			p.fail(badRequest("InvalidPaginationToken", "The token %q is not valid.", token))
		}
	}
	return page
}

// cut returns the keys of the resources on the page, and the token of the next page or "".
func (page pageRequest) cut(tx transaction.Tx, all []fakecloud.Resource) (shown map[fakecloud.Key]bool, next string) {
	all = slices.DeleteFunc(all, func(r fakecloud.Resource) bool { return tx.Position(r.Key) <= page.after })
	size := page.size
	if limit := tx.PageLimit(); limit > 0 {
		size = min(size, limit)
	}
	if size > 0 && len(all) > size {
		tx.Note("later pages have " + humanize.Number(len(all)-size) + " more")
		all, next = all[:size], strconv.Itoa(tx.Position(all[size-1].Key))
	}
	shown = map[fakecloud.Key]bool{}
	for _, r := range all {
		shown[r.Key] = true
	}
	return shown, next
}
