package main

import (
	"context"
	"net"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
	"github.com/soaksim/soaksim/soaktest"
)

// These tests are here because this module has grpc-go anyway, by way of Terraform's SDK.

// addressVariable holds what the gRPC client connects to.
const addressVariable = "UPJET_TEST_GRPC_ADDRESS"

var withGRPC = func() *soak.Target {
	t := *target
	t.Name = "with-grpc"
	t.Setup = func(mgr manager.Manager, env soak.Env) error {
		connection, err := grpc.NewClient(os.Getenv(addressVariable), grpc.WithTransportCredentials(insecure.NewCredentials()))
		if err != nil {
			return err
		}
		connection.Connect()
		if err := mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			<-ctx.Done()
			return connection.Close()
		})); err != nil {
			return err
		}
		return target.Setup(mgr, env)
	}
	return &t
}()

func TestMain(m *testing.M) { soaktest.Main(m, withGRPC) }

func TestGRPC(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "gRPC")
}

func expectRefusalOf(address string) result.Run {
	GinkgoHelper()
	GinkgoT().Setenv(addressVariable, address)
	spec := scenarios.New("grpc")
	spec.Iterations = 1
	report, err := soaktest.SoakSpecs(withGRPC, spec)
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Verdict).To(Equal(result.Undecided))
	Expect(report.Runs[0].Problems).To(ConsistOf(And(HaveField("Kind", result.Unsupported), HaveField("Message", ContainSubstring("gRPC is not served")))))
	return report.Runs[0]
}

var _ = Describe("A gRPC client is refused by name", Ordered, func() {
	var build result.Build

	It("when it looks up a host", func() { build = expectRefusalOf("api.cumulus.test:443").Build })

	It("when it dials an address", func() {
		if build == result.PlainBuild {
			Skip("only the instrumented build sees a dial: run make field")
		}
		own, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		defer own.Close()
		expectRefusalOf(own.Addr().String())
	})
})
