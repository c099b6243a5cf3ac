package sdks_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

// azure returns clients that sign in at the fake, with dummy credentials.
func azure(f *fake) *armprivatedns.ClientFactory {
	options := policy.ClientOptions{Transport: f.client(), Cloud: cloud.AzurePublic}
	credential := must(azidentity.NewClientSecretCredential("dummy-tenant", "dummy", "dummy",
		&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true}))
	return must(armprivatedns.NewClientFactory("ours", credential, &arm.ClientOptions{ClientOptions: options}))
}

var azureZone = armprivatedns.PrivateZone{Location: new("Global"), Tags: map[string]*string{"team": new("red")}}

// awaited polls the operation that a call has begun until it ends.
func awaited[T any](poller *runtime.Poller[T], err error) (result T, _ error) {
	if err != nil {
		return result, err
	}
	limited, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	return poller.PollUntilDone(limited, nil)
}

func TestAzureLifecycle(t *testing.T) {
	onCloud(t, "azure.yaml", func(f *fake) {
		clients, began := azure(f), time.Now()
		zones, links := clients.NewPrivateZonesClient(), clients.NewVirtualNetworkLinksClient()
		for i, group := range []string{"web", "web", "web", "other"} {
			// The last has the name of the first, in another resource group.
			made := must(awaited(zones.BeginCreateOrUpdate(ctx, group, fmt.Sprint("zone-", i%3), azureZone, nil)))
			f.Expect(*made.Properties.ProvisioningState).To(Equal(armprivatedns.ProvisioningStateSucceeded))
			f.Expect(*made.ID).To(HavePrefix("/subscriptions/ours/resourceGroups/" + group))
		}
		f.Expect(time.Since(began)).To(BeNumerically(">", 4*slow))

		var pageSizes []int
		for pager := zones.NewListByResourceGroupPager("web", nil); pager.More(); {
			pageSizes = append(pageSizes, len(must(pager.NextPage(ctx)).Value))
		}
		f.Expect(pageSizes).To(Equal([]int{2, 1}))

		patched := must(awaited(zones.BeginUpdate(ctx, "web", "zone-0", armprivatedns.PrivateZone{Tags: map[string]*string{"env": new("test")}}, nil)))
		f.Expect(patched.Tags).To(HaveLen(2))
		replaced := must(awaited(zones.BeginCreateOrUpdate(ctx, "web", "zone-0", azureZone, nil)))
		f.Expect(replaced.Tags).To(HaveLen(1))
		f.Expect(*replaced.Location).To(Equal("global"))

		must(awaited(links.BeginCreateOrUpdate(ctx, "web", "zone-0", "main", armprivatedns.VirtualNetworkLink{}, nil)))
		f.Expect(awaited(zones.BeginDelete(ctx, "web", "zone-0", nil))).Error().To(MatchError(ContainSubstring("CannotDeleteResource")))
		must(awaited(links.BeginDelete(ctx, "web", "zone-0", "main", nil)))
		must(awaited(zones.BeginDelete(ctx, "web", "zone-0", nil)))
		f.Expect(zones.Get(ctx, "web", "zone-0", nil)).Error().To(MatchError(ContainSubstring("ResourceNotFound")))
		f.Expect(zones.Get(ctx, "other", "zone-0", nil)).Error().NotTo(HaveOccurred())
		f.Expect(f.Resources()).To(HaveLen(3))
	}, func(s *scenarios.Spec) { s.Cloud.UpdateTime = scenarios.Fixed(time.Minute) })
}

func TestAzureFailedOperation(t *testing.T) {
	onCloud(t, "azure.yaml", func(f *fake) {
		zones := azure(f).NewPrivateZonesClient()
		f.Expect(awaited(zones.BeginCreateOrUpdate(ctx, "web", "zone", azureZone, nil))).Error().To(MatchError(ContainSubstring("InternalServerError")))
		f.Expect(*must(zones.Get(ctx, "web", "zone", nil)).Properties.ProvisioningState).To(Equal(armprivatedns.ProvisioningStateFailed))
	}, failingCreates)
}

// The client repeats the PUT, whatever became of its reply. The second finds the resource, and is an update.
func TestAzureAfterALostReply(t *testing.T) {
	for _, form := range []scenarios.Form{"", scenarios.AsReset} {
		onCloud(t, "azure.yaml", func(f *fake) {
			must(awaited(azure(f).NewPrivateZonesClient().BeginCreateOrUpdate(ctx, "web", "zone", azureZone, nil)))
			f.Expect(f.sent("PUT", "/zone")).To(Equal(2))
			f.Expect(f.Resources()).To(ConsistOf(HaveField("State", BeEquivalentTo("ready"))))
		}, losingOneReply(form))
	}
}
