package ec2_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/ec2"
)

// hiding is a user's wrapper of the cloud, which leaves one resource out of lists.
type hiding struct {
	fakecloud.Cloud
	id string
}

func (h hiding) List(ctx context.Context, q fakecloud.Query) ([]fakecloud.Resource, error) {
	all, err := h.Cloud.List(ctx, q)
	return slices.DeleteFunc(all, func(r fakecloud.Resource) bool { return r.ID == h.id }), err
}

// oneVPC is a user's own cloud, which can only be read.
type oneVPC struct{ fakecloud.Cloud }

func (oneVPC) Get(context.Context, fakecloud.Key) (fakecloud.Resource, error) {
	return fakecloud.Resource{Key: fakecloud.Key{Kind: ec2.VPC, ID: "vpc-own"}}, nil
}

func (o oneVPC) List(ctx context.Context, _ fakecloud.Query) ([]fakecloud.Resource, error) {
	vpc, err := o.Get(ctx, fakecloud.Key{})
	return []fakecloud.Resource{vpc}, err
}

var _ = Describe("A describe", func() {
	serve := func(cloud fakecloud.Cloud, query string) (*http.Response, error) {
		return ec2.API{}.Serve(cloud, httptest.NewRequest(http.MethodGet, "/?Action="+query, nil))
	}

	DescribeTable("shows what a wrapper of the cloud returns", func(query string) {
		e := start("")
		hidden, shown := e.vpc(), e.vpc()
		Expect(serve(hiding{e, hidden}, query)).To(HaveHTTPBody(And(ContainSubstring(shown), Not(ContainSubstring(hidden)))))
	},
		Entry("as a whole", "DescribeVpcs"),
		Entry("in pages", "DescribeVpcs&MaxResults=5"),
	)

	It("shows a blackhole through a wrapper", func() {
		e := start("")
		vpc := e.vpc()
		table, gateway := e.table(vpc), e.gateway(vpc)
		e.must("CreateRoute", "RouteTableId="+table, "DestinationCidrBlock=0.0.0.0/0", "GatewayId="+gateway)
		e.must("DetachInternetGateway", "InternetGatewayId="+gateway, "VpcId="+vpc)
		Expect(serve(hiding{Cloud: e}, "DescribeRouteTables")).To(HaveHTTPBody(ContainSubstring("blackhole")))
	})

	It("works on a cloud of the user's own, and refuses only pages", func() {
		Expect(serve(oneVPC{}, "DescribeVpcs")).To(HaveHTTPBody(ContainSubstring("vpc-own")))
		Expect(serve(oneVPC{}, "DescribeVpcs&VpcId.1=vpc-own")).To(HaveHTTPBody(ContainSubstring("vpc-own")))
		Expect(serve(oneVPC{}, "DescribeVpcs&MaxResults=5")).Error().To(MatchError(ContainSubstring("pages from a cloud that is not soaksim's")))
	})
})
