package openapi

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// maxHosts bounds the hosts that the variables of servers can make.
const maxHosts = 30

var (
	versionNames = []string{"apiversion"}
	tokenNames   = []string{"idempotencykey", "xidempotencykey", "idempotencytoken", "clienttoken", "requestid"}
)

// describeAPI writes what is common to all collections. Those must have been written already.
func (d *describer) describeAPI(s *section) {
	if hosts := d.hosts(); len(hosts) > 0 {
		s.set("hosts", hosts)
	} else {
		s.guess("hosts", []string{"api.example.test"}, "the specification names no host")
	}
	s.set("basePath", d.basePath())
	s.guess("scopes", slices.Sorted(maps.Keys(d.scopes)), "parameters of paths that name no collection")
	d.describeParameters(s)
	d.describeErrors(s)
}

// serverURLs returns the URLs of some servers, with each value of their variables, the defaults first.
func serverURLs(servers openapi3.Servers) []*url.URL {
	var all []*url.URL
	for _, server := range servers {
		if server == nil {
			continue
		}
		texts := []string{server.URL}
		for _, name := range slices.Sorted(maps.Keys(server.Variables)) {
			var filled []string
			for _, text := range texts {
				variable := cmp.Or(server.Variables[name], &openapi3.ServerVariable{})
				for _, value := range slices.Concat([]string{variable.Default}, variable.Enum) {
					filled = append(filled, strings.ReplaceAll(text, "{"+name+"}", value))
				}
			}
			texts = filled[:min(len(filled), maxHosts)]
		}
		for _, text := range texts {
			if u, err := url.Parse(text); err == nil {
				all = append(all, u)
			}
		}
	}
	return all
}

func (d *describer) hosts() []string {
	servers := slices.Clone(d.doc.Servers)
	for _, c := range d.collections {
		servers = append(servers, d.doc.Paths.Value(c.item.path).Servers...)
	}
	var hosts []string
	for _, u := range serverURLs(servers) {
		if host := u.Hostname(); host != "" && !strings.Contains(host, ":") && !slices.Contains(hosts, host) && len(hosts) < maxHosts {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

func (d *describer) basePath() string {
	base := ""
	if urls := serverURLs(d.doc.Servers); len(urls) > 0 && strings.HasPrefix(urls[0].Path, "/") {
		base = strings.TrimSuffix(pathParameter.ReplaceAllString(urls[0].Path, "*"), "/")
	}
	if d.versioned {
		base += "/*"
	}
	return base
}

// describeParameters writes the parameters and headers that are not particular to one collection: credentials,
// versions, tokens, and a filter in a header.
func (d *describer) describeParameters(s *section) {
	params, headers, unknown, filters := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	token := map[string]string{}
	for _, ref := range cmp.Or(d.doc.Components, &openapi3.Components{}).SecuritySchemes {
		if scheme := ref.Value; scheme != nil && scheme.In == openapi3.ParameterInHeader && !isAnyOf(scheme.Name, "authorization") {
			headers[scheme.Name] = true
		} else if scheme != nil && scheme.In == openapi3.ParameterInQuery {
			params[scheme.Name] = true
		}
	}
	if d.isAzure() {
		params["api-version"], headers["x-ms-*"] = true, true
	}
	if slices.ContainsFunc(d.hosts(), func(host string) bool { return strings.HasSuffix(host, ".googleapis.com") }) {
		params["alt"], params["$alt"], params["prettyPrint"], headers["x-goog-*"] = true, true, true, true
	}
	for _, e := range d.endpoints {
		for _, m := range e.methods {
			for _, p := range m.parametersIn(openapi3.ParameterInQuery) {
				if isAnyOf(p.Name, versionNames...) || (isAnyOf(p.Name, orderNames...) && d.covered[m]) {
					params[p.Name] = true
				} else if isAnyOf(p.Name, tokenNames...) && d.covered[m] {
					token["tokenParam"] = max(token["tokenParam"], p.Name)
				}
			}
			for _, p := range m.parametersIn(openapi3.ParameterInHeader) {
				switch {
				case strings.Contains(plain(p.Name), "filter"):
					// An API may declare such a header on a few lists, and take it on all.
					filters[p.Name] = true
				case !d.covered[m] || isAnyOf(p.Name, "authorization", "accept", "contenttype", "xrequestid", "xcorrelationid"):
				case isAnyOf(p.Name, tokenNames...):
					token["tokenHeader"] = max(token["tokenHeader"], p.Name)
				case strings.HasSuffix(plain(p.Name), "version"):
					headers[p.Name] = true
				default:
					unknown[p.Name] = true
				}
			}
		}
	}
	if keys := slices.Sorted(maps.Keys(token)); len(keys) > 0 {
		s.guess(keys[0], token[keys[0]], "by its name, this makes a create idempotent")
	}
	var selectors []object
	for _, name := range slices.Sorted(maps.Keys(filters)) {
		selectors = append(selectors, object{"header": name, "match": "json", "fields": []string{"*"}})
	}
	s.guess("selectors", selectors, "by its name, this header filters every list")
	s.guess("ignoredParams", slices.Sorted(maps.Keys(params)), "these seem to select nothing, though a list is always oldest first")
	s.set("ignoredHeaders", slices.Sorted(maps.Keys(headers)))
	if len(unknown) > 0 {
		s.comment("A request is refused if it has %s: list those that select nothing in ignoredHeaders.", strings.Join(slices.Sorted(maps.Keys(unknown)), ", "))
	}
}

// describeErrors writes the body that most errors have.
func (d *describer) describeErrors(s *section) {
	count := map[string]int{}
	var usual object
	usesUnderscores := false
	for _, c := range d.collections {
		usesUnderscores = usesUnderscores || strings.Contains(strings.Join(c.resource.names(), ""), "_")
		if c.get.Responses == nil {
			continue
		}
		for _, status := range []string{"404", "4xx", "4XX", "400", "default"} {
			response := c.get.Responses.Value(status)
			if response == nil || response.Value == nil {
				continue
			}
			if template := errorTemplate(c.get.jsonOf(response.Value.Content), "{code}", "{status}", "{message}"); template != nil {
				count[flow(template)]++
				if count[flow(template)] > count[flow(usual)] {
					usual = template
				}
				break
			}
		}
	}
	switch {
	case usual == nil && d.isAzure():
		s.set("errorBody", object{"error": object{"code": "{code}", "message": "{message}"}})
	case usual == nil:
		s.comment("The specification does not say what an error looks like. If your client reads errors, give an errorBody.")
	default:
		s.guess("errorBody", usual, "by the names of its properties")
	}
	codes := object{"NotFound": "NotFound", "AlreadyExists": "AlreadyExists"}
	if usesUnderscores {
		codes = object{"NotFound": "not_found", "AlreadyExists": "already_exists"}
	}
	if strings.Contains(flow(usual), "{code}") {
		s.guess("errorCodes", codes, "clients often go by these words, so look them up")
	}
}

var codeNames = []string{"code", "errorcode", "id", "type", "status", "statuscode"}

// errorTemplate returns the template of an error, with these values for its word, its number and its message.
func errorTemplate(body *schema, word string, number any, message string) object {
	return templateOf(body, 1, func(name string, p *schema) any {
		switch {
		case isAnyOf(name, codeNames...) && p.is("integer", "number"):
			return number
		case isAnyOf(name, codeNames...):
			return word
		case isAnyOf(name, "message", "msg", "reason", "detail", "title", "error", "description", "errormessage"):
			return message
		}
		return nil
	})
}
