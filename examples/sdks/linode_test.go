package sdks_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/linode/linodego"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

func linode(f *fake) *linodego.Client {
	client := linodego.NewClient(f.client())
	return client.SetBaseURL("https://api.linode.com").SetAPIVersion("v4").SetToken("dummy")
}

func TestLinodeLifecycle(t *testing.T) {
	onCloud(t, "linode.yaml", func(f *fake) {
		client, began := linode(f), time.Now()
		var last *linodego.Volume
		for i := range 5 {
			last = must(client.CreateVolume(ctx, linodego.VolumeCreateOptions{Label: fmt.Sprint("data-", i), Region: "north", Size: 10 * (i + 1)}))
		}
		f.Expect(last.Status).To(Equal(linodego.VolumeCreating))
		f.Expect(*last.Created).To(BeTemporally("~", began, 2*time.Second))
		f.Expect(client.WaitForVolumeStatus(ctx, last.ID, linodego.VolumeActive, 600)).Error().NotTo(HaveOccurred())
		f.Expect(time.Since(began)).To(BeNumerically(">", slow))

		f.Expect(client.ListVolumes(ctx, nil)).To(HaveLen(5))
		f.Expect(f.sent("GET", "/volumes")).To(Equal(3))
		// The filter travels in the header X-Filter.
		filter := linodego.Filter{}
		filter.AddField(linodego.Eq, "label", "data-3")
		f.Expect(client.ListVolumes(ctx, linodego.NewListOptions(0, string(must(filter.MarshalJSON()))))).To(ConsistOf(HaveField("Size", 40)))
		f.Expect(client.ListVolumes(ctx, linodego.NewListOptions(0, `{"size": {"+gte": 30}}`))).To(HaveLen(3))

		f.Expect(client.UpdateVolume(ctx, last.ID, linodego.VolumeUpdateOptions{Label: "renamed"})).To(And(HaveField("Label", "renamed"), HaveField("Size", 50)))
		f.Expect(client.ResizeVolume(ctx, last.ID, 60)).To(Succeed())
		f.Expect(client.GetVolume(ctx, last.ID)).To(HaveField("Size", 60))

		f.Expect(client.DeleteVolume(ctx, last.ID)).To(Succeed())
		time.Sleep(slow)
		f.Expect(client.GetVolume(ctx, last.ID)).Error().To(Satisfy(linodego.IsNotFound))
		f.Expect(f.Resources()).To(HaveLen(4))
	})
}

func TestLinodeOtherCollections(t *testing.T) {
	onCloud(t, "linode.yaml", func(f *fake) {
		client := linode(f)
		instance := must(client.CreateInstance(ctx, linodego.InstanceCreateOptions{Label: "web", Region: "north", Type: "small", RootPass: "dummy"}))
		f.Expect(client.WaitForInstanceStatus(ctx, instance.ID, linodego.InstanceRunning, 600)).To(HaveField("Label", "web"))
		f.Expect(client.CreateInstanceDisk(ctx, instance.ID, linodego.InstanceDiskCreateOptions{Label: "root", Size: 10})).To(HaveField("Size", 10))

		domain := must(client.CreateDomain(ctx, linodego.DomainCreateOptions{Domain: "example.test", Type: linodego.DomainTypeMaster}))
		record := must(client.CreateDomainRecord(ctx, domain.ID, linodego.DomainRecordCreateOptions{Type: linodego.RecordTypeA, Name: "www"}))
		f.Expect(client.ListDomainRecords(ctx, domain.ID, nil)).To(ConsistOf(HaveField("ID", record.ID)))
		f.Expect(client.DeleteDomain(ctx, domain.ID)).To(Succeed())

		vpc := must(client.CreateVPC(ctx, linodego.VPCCreateOptions{Label: "main", Region: "north"}))
		f.Expect(client.CreateVPCSubnet(ctx, linodego.VPCSubnetCreateOptions{Label: "a", IPv4: "10.0.0.0/24"}, vpc.ID)).To(HaveField("IPv4", "10.0.0.0/24"))
		balancer := must(client.CreateNodeBalancer(ctx, linodego.NodeBalancerCreateOptions{Region: "north"}))
		f.Expect(client.CreateNodeBalancerConfig(ctx, balancer.ID, linodego.NodeBalancerConfigCreateOptions{Port: 80})).To(HaveField("NodeBalancerID", balancer.ID))
		f.Expect(client.CreateFirewall(ctx, linodego.FirewallCreateOptions{Label: "wall"})).To(HaveField("Status", linodego.FirewallEnabled))
		f.Expect(client.CreateLKECluster(ctx, linodego.LKEClusterCreateOptions{Label: "k8s", Region: "north"})).To(HaveField("Label", "k8s"))
		f.Expect(client.CreateUser(ctx, linodego.UserCreateOptions{Username: "bot"})).To(HaveField("Username", "bot"))

		key := must(client.CreateObjectStorageKey(ctx, linodego.ObjectStorageKeyCreateOptions{Label: "backup"}))
		f.Expect(key.SecretKey).NotTo(BeEmpty())
		f.Expect(client.GetObjectStorageKey(ctx, key.ID)).To(HaveField("SecretKey", ""))
	})
}

// The client repeats a POST after a 503, which makes a second resource. It gives up on a connection that is reset.
func TestLinodeAfterALostReply(t *testing.T) {
	options := linodego.NodeBalancerCreateOptions{Region: "north"}
	onCloud(t, "linode.yaml", func(f *fake) {
		f.Expect(linode(f).CreateNodeBalancer(ctx, options)).Error().NotTo(HaveOccurred())
		f.Expect(f.Resources()).To(HaveLen(2))
	}, losingOneReply(""))
	onCloud(t, "linode.yaml", func(f *fake) {
		f.Expect(linode(f).CreateNodeBalancer(ctx, options)).Error().To(MatchError(ContainSubstring("reset")))
		f.Expect(f.Resources()).To(HaveLen(1))
	}, losingOneReply(scenarios.AsReset))
}
