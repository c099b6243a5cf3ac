package sdks_test

import (
	"context"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

var ctx = context.Background()

func hetzner(f *fake) *hcloud.Client {
	return hcloud.NewClient(hcloud.WithToken("dummy"), hcloud.WithHTTPClient(f.client()))
}

func hetznerServer(name, team string) hcloud.ServerCreateOpts {
	return hcloud.ServerCreateOpts{
		Name: name, ServerType: &hcloud.ServerType{Name: "small"}, Image: &hcloud.Image{Name: "debian"},
		Location: &hcloud.Location{Name: "north"}, Labels: map[string]string{"team": team},
	}
}

func TestHetznerLifecycle(t *testing.T) {
	onCloud(t, "hetzner.yaml", func(f *fake) {
		client, began := hetzner(f), time.Now()
		var actions []*hcloud.Action
		for i, team := range []string{"red", "blue", "red", "red", "red"} {
			made, _, err := client.Server.Create(ctx, hetznerServer(fmt.Sprint("web-", i), team))
			f.Expect(err).NotTo(HaveOccurred())
			f.Expect(made.Server.Status).To(Equal(hcloud.ServerStatusInitializing))
			f.Expect(made.RootPassword).NotTo(BeEmpty())
			actions = append(actions, made.Action)
		}
		f.Expect(client.Action.WaitFor(ctx, actions...)).To(Succeed())
		f.Expect(time.Since(began)).To(BeNumerically(">", slow))

		red := must(client.Server.AllWithOpts(ctx, hcloud.ServerListOpts{ListOpts: hcloud.ListOpts{LabelSelector: "team=red"}}))
		f.Expect(red).To(HaveLen(4))
		f.Expect(f.sent("GET", "/servers")).To(Equal(2))
		f.Expect(red[0]).To(And(HaveField("Status", hcloud.ServerStatusRunning), HaveField("ServerType.Name", "small")))
		f.Expect(red[0].Created).To(BeTemporally("~", began, time.Second))

		_, _, err := client.Server.Create(ctx, hetznerServer("web-1", "red"))
		f.Expect(hcloud.IsError(err, hcloud.ErrorCodeUniquenessError)).To(BeTrue(), "%v", err)

		_, _, err = client.Server.Update(ctx, red[0], hcloud.ServerUpdateOpts{Name: "renamed"})
		f.Expect(err).NotTo(HaveOccurred())
		renamed, _, err := client.Server.GetByName(ctx, "renamed")
		f.Expect(renamed, err).To(And(HaveField("ID", red[0].ID), HaveField("Labels", HaveKeyWithValue("team", "red"))))

		deleted, _, err := client.Server.DeleteWithResult(ctx, renamed)
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(client.Action.WaitFor(ctx, deleted.Action)).To(Succeed())
		gone, _, err := client.Server.GetByID(ctx, renamed.ID)
		f.Expect(gone, err).To(BeNil())
		f.Expect(f.Resources()).To(HaveLen(4))
	})
}

func TestHetznerActions(t *testing.T) {
	onCloud(t, "hetzner.yaml", func(f *fake) {
		client := hetzner(f)
		made, _, err := client.Volume.Create(ctx, hcloud.VolumeCreateOpts{Name: "data", Size: 10, Location: &hcloud.Location{Name: "north"}})
		f.Expect(err).NotTo(HaveOccurred())
		resize, _, err := client.Volume.Resize(ctx, made.Volume, 20)
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(client.Action.WaitFor(ctx, made.Action, resize)).To(Succeed())
		volume, _, err := client.Volume.GetByID(ctx, made.Volume.ID)
		f.Expect(volume, err).To(HaveField("Size", 20))

		_, everything, _ := net.ParseCIDR("10.0.0.0/8")
		network, _, err := client.Network.Create(ctx, hcloud.NetworkCreateOpts{Name: "main", IPRange: everything})
		f.Expect(err).NotTo(HaveOccurred())
		route := hcloud.NetworkRoute{Destination: everything, Gateway: net.ParseIP("10.0.0.1")}
		_, _, err = client.Network.AddRoute(ctx, network, hcloud.NetworkAddRouteOpts{Route: route})
		f.Expect(err).NotTo(HaveOccurred())
		network, _, err = client.Network.GetByID(ctx, network.ID)
		f.Expect(network, err).To(HaveField("Routes", HaveLen(1)))
		_, _, err = client.Network.DeleteRoute(ctx, network, hcloud.NetworkDeleteRouteOpts{Route: route})
		f.Expect(err).NotTo(HaveOccurred())
		network, _, err = client.Network.GetByID(ctx, network.ID)
		f.Expect(network, err).To(HaveField("Routes", BeEmpty()))
	})
}

func TestHetznerOtherCollections(t *testing.T) {
	onCloud(t, "hetzner.yaml", func(f *fake) {
		client, location := hetzner(f), &hcloud.Location{Name: "north"}
		for _, create := range []func() error{
			errorOf(client.Certificate.CreateCertificate, hcloud.CertificateCreateOpts{Name: "a", Certificate: "dummy", PrivateKey: "dummy"}),
			errorOf(client.Firewall.Create, hcloud.FirewallCreateOpts{Name: "a"}),
			errorOf(client.FloatingIP.Create, hcloud.FloatingIPCreateOpts{Type: hcloud.FloatingIPTypeIPv4, HomeLocation: location}),
			errorOf(client.LoadBalancer.Create, hcloud.LoadBalancerCreateOpts{Name: "a", LoadBalancerType: &hcloud.LoadBalancerType{Name: "small"}, Location: location}),
			errorOf(client.PlacementGroup.Create, hcloud.PlacementGroupCreateOpts{Name: "a", Type: hcloud.PlacementGroupTypeSpread}),
			errorOf(client.PrimaryIP.Create, hcloud.PrimaryIPCreateOpts{Name: "a", Type: hcloud.PrimaryIPTypeIPv4, AssigneeType: "server"}),
			errorOf(client.SSHKey.Create, hcloud.SSHKeyCreateOpts{Name: "a", PublicKey: "dummy"}),
			errorOf(client.StorageBox.Create, hcloud.StorageBoxCreateOpts{Name: "a", Location: location, StorageBoxType: &hcloud.StorageBoxType{Name: "small"}, Password: "dummy"}),
			errorOf(client.Zone.Create, hcloud.ZoneCreateOpts{Name: "example.test", Mode: hcloud.ZoneModePrimary}),
		} {
			f.Expect(create()).To(Succeed())
		}
		f.Expect(client.Certificate.All(ctx)).To(HaveLen(1))
		f.Expect(client.Firewall.All(ctx)).To(HaveLen(1))
		f.Expect(client.FloatingIP.All(ctx)).To(HaveLen(1))
		f.Expect(client.LoadBalancer.All(ctx)).To(HaveLen(1))
		f.Expect(client.PlacementGroup.All(ctx)).To(HaveLen(1))
		f.Expect(client.PrimaryIP.All(ctx)).To(HaveLen(1))
		f.Expect(client.SSHKey.All(ctx)).To(HaveLen(1))
		f.Expect(client.StorageBox.All(ctx)).To(HaveLen(1))
		zone, _, err := client.Zone.GetByName(ctx, "example.test")
		f.Expect(zone, err).To(HaveField("ID", BeNumerically(">", 0)))
	})
}

func errorOf[Options, Result any](create func(context.Context, Options) (Result, *hcloud.Response, error), options Options) func() error {
	return func() error {
		_, _, err := create(ctx, options)
		return err
	}
}

func TestHetznerFailedAction(t *testing.T) {
	onCloud(t, "hetzner.yaml", func(f *fake) {
		made, _, err := hetzner(f).Server.Create(ctx, hetznerServer("web", "red"))
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(hetzner(f).Action.WaitFor(ctx, made.Action)).To(MatchError(ContainSubstring("The create of %d has failed", made.Server.ID)))
	}, failingCreates)
}

// The client gives up on a 503, but repeats a POST that has timed out. A floating IP needs no name, so that makes a second.
func TestHetznerAfterALostReply(t *testing.T) {
	create := func(f *fake) func() error {
		return errorOf(hetzner(f).FloatingIP.Create, hcloud.FloatingIPCreateOpts{Type: hcloud.FloatingIPTypeIPv4, HomeLocation: &hcloud.Location{Name: "north"}})
	}
	onCloud(t, "hetzner.yaml", func(f *fake) {
		f.Expect(create(f)()).To(MatchError(ContainSubstring("Unavailable")))
		f.Expect(f.Resources()).To(HaveLen(1))
	}, losingOneReply(""))
	onCloud(t, "hetzner.yaml", func(f *fake) {
		f.Expect(create(f)()).To(Succeed())
		f.Expect(f.Resources()).To(HaveLen(2))
	}, losingOneReply(scenarios.AsTimeout))
}
