package iteration

import (
	"encoding/base64"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/kube"
)

// surroundings implements Surroundings for one object. It remembers what the object's kind looks at, so
// that the object can be read again when that changes.
type surroundings struct {
	cluster *cluster
	of      *managedObject
}

func (s surroundings) SecretValue(namespace, name, key string) string {
	c, secretKey := s.cluster, kube.Key{Kind: "Secret", Namespace: namespace, Name: name}
	s.of.secrets = append(s.of.secrets, secretKey)
	if !slices.Contains(c.secretReaders, s.of) {
		c.secretReaders = append(c.secretReaders, s.of)
	}
	secret := c.server.Get(secretKey)
	if secret == nil {
		return ""
	}
	encoded, _, _ := unstructured.NestedString(secret.Object, "data", key)
	value, _ := base64.StdEncoding.DecodeString(encoded) // The API server has checked it.
	return string(value)
}

func (s surroundings) Search(matches func(fakecloud.Resource) bool) []string {
	c := s.cluster
	s.of.searches = append(s.of.searches, matches)
	if !slices.Contains(c.searchers, s.of) {
		c.searchers = append(c.searchers, s.of)
	}
	return c.world.cloud.Search(matches)
}

// rereadAfterChangeTo reads again each object that takes something from the object of this key, which has just changed.
func (c *cluster) rereadAfterChangeTo(key kube.Key) {
	if key.Kind != "Secret" {
		return
	}
	for _, m := range c.secretReaders {
		if slices.Contains(m.secrets, key) {
			c.recordState(m, c.writer.name, false /* gone */)
		}
	}
}

// onResourceChange reads again each object that finds a resource which has just changed, or that found it before.
func (c *cluster) onResourceChange(by string, r *fakecloud.Resource) {
	finds := func(matches func(fakecloud.Resource) bool) bool { return matches(*r) }
	for _, m := range c.searchers {
		if slices.Contains(m.state.IDs, r.ID) || slices.ContainsFunc(m.searches, finds) {
			c.recordState(m, by, false /* gone */)
		}
	}
}
