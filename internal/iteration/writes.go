package iteration

import (
	"encoding/json"
	"fmt"
	"hash/fnv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/internal/kube"
)

// A Write stands for one change to a stored object, of which the history has only what the checks read.
type Write struct {
	// After is how many events of the history came before it.
	After int `json:"after"`
	// Hash covers the whole object, but for its resourceVersion.
	Hash uint64 `json:"hash"`
}

// noteWrite keeps a hash of what is now stored under a key, which is nil if the object has gone.
func (w *world) noteWrite(key kube.Key, o *unstructured.Unstructured) {
	if w.writes == nil || isEvent(key.Group, key.Kind) || isLease(key.Group, key.Kind) {
		return
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, key)
	if o != nil {
		o = o.DeepCopy()
		o.SetResourceVersion("")
		_ = json.NewEncoder(hash).Encode(o.Object) // It was decoded from JSON.
	}
	w.writes = append(w.writes, Write{After: w.sim.Work().Events, Hash: hash.Sum64()})
}
