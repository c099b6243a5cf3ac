package sdks_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	redis "cloud.google.com/go/redis/apiv1"
	"cloud.google.com/go/redis/apiv1/redispb"
	. "github.com/onsi/gomega"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/soaksim/soaksim/scenarios"
)

const north = "projects/ours/locations/north"

// google returns a client that speaks REST. With an HTTP client of its own it looks for no credentials, and for no
// metadata service.
func google(f *fake) *redis.CloudRedisClient {
	return must(redis.NewCloudRedisRESTClient(ctx, option.WithHTTPClient(f.client()), option.WithEndpoint("https://redis.googleapis.com")))
}

func googleInstance(parent, id string) *redispb.CreateInstanceRequest {
	return &redispb.CreateInstanceRequest{Parent: parent, InstanceId: id, Instance: &redispb.Instance{MemorySizeGb: 1, DisplayName: "cache"}}
}

func TestGoogleLifecycle(t *testing.T) {
	onCloud(t, "google.yaml", func(f *fake) {
		client, began := google(f), time.Now()
		for i, parent := range []string{north, north, north, "projects/ours/locations/south"} {
			made := must(must(client.CreateInstance(ctx, googleInstance(parent, fmt.Sprint("cache-", i%3)))).Wait(ctx))
			f.Expect(made.GetState()).To(Equal(redispb.Instance_READY))
			f.Expect(made.GetName()).To(Equal(fmt.Sprint(parent, "/instances/cache-", i%3)))
		}
		f.Expect(time.Since(began)).To(BeNumerically(">", 4*slow))

		count := func(parent string) int {
			instances := client.ListInstances(ctx, &redispb.ListInstancesRequest{Parent: parent})
			for n := 0; ; n++ {
				if _, err := instances.Next(); errors.Is(err, iterator.Done) {
					return n
				} else if err != nil {
					panic(err)
				}
			}
		}
		f.Expect(count(north)).To(Equal(3))
		f.Expect(f.sent("GET", "/instances")).To(Equal(2))
		f.Expect(count("projects/ours/locations/-")).To(Equal(4))

		name := north + "/instances/cache-0"
		updated := must(must(client.UpdateInstance(ctx, &redispb.UpdateInstanceRequest{
			Instance:   &redispb.Instance{Name: name, MemorySizeGb: 2, DisplayName: "not in the mask"},
			UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"memory_size_gb"}},
		})).Wait(ctx))
		f.Expect(updated).To(And(HaveField("MemorySizeGb", int32(2)), HaveField("DisplayName", "cache")))

		f.Expect(must(client.DeleteInstance(ctx, &redispb.DeleteInstanceRequest{Name: name})).Wait(ctx)).To(Succeed())
		f.Expect(client.GetInstance(ctx, &redispb.GetInstanceRequest{Name: name})).Error().To(MatchError(ContainSubstring("404")))
		f.Expect(f.Resources()).To(HaveLen(3))
	}, func(s *scenarios.Spec) { s.Cloud.UpdateTime = scenarios.Fixed(time.Minute) })
}

func TestGoogleFailedOperation(t *testing.T) {
	onCloud(t, "google.yaml", func(f *fake) {
		f.Expect(must(google(f).CreateInstance(ctx, googleInstance(north, "cache"))).Wait(ctx)).Error().To(MatchError(ContainSubstring("code = Internal")))
		f.Expect(f.Resources()).To(BeEmpty())
	}, failingCreates)
}

// The client repeats no create. The caller's own second try is refused, since it chooses the ID.
func TestGoogleAfterALostReply(t *testing.T) {
	for _, form := range []scenarios.Form{"", scenarios.AsReset} {
		onCloud(t, "google.yaml", func(f *fake) {
			f.Expect(google(f).CreateInstance(ctx, googleInstance(north, "cache"))).Error().To(HaveOccurred())
			f.Expect(f.sent("POST", "/instances")).To(Equal(1))
			f.Expect(google(f).CreateInstance(ctx, googleInstance(north, "cache"))).Error().To(MatchError(ContainSubstring("409")))
			f.Expect(f.Resources()).To(HaveLen(1))
		}, losingOneReply(form))
	}
}
