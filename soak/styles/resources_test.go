package styles_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/soak"
)

// alsoHas gives each Machine a second resource. Unless it is watched, nothing looks at it once it is made.
func alsoHas(second slot, watched bool) style {
	return behaves(func(op *operator) {
		op.converge = inOrder(func(ctx context.Context, o object) error {
			if !watched && o.status(second.field) != "" {
				return nil
			}
			_, err := op.ensure(ctx, o, second)
			return err
		}, op.converge)
		op.release = inOrder(func(ctx context.Context, o object) error { return op.remove(ctx, o, second) }, op.release)
	})
}

// asParts describes a Machine's vm and its second resource.
func asParts(second slot) style {
	return described(func(k *soak.Kind) {
		k.Field, k.Wants = "", nil
		k.Parts = func(o *unstructured.Unstructured) []soak.Part {
			return []soak.Part{
				{Resource: "vm", ID: object{o}.status("vm"), Wants: wantedSize(o)},
				{Resource: second.kind, ID: object{o}.status(second.field)},
			}
		}
	})
}

// asIDs gives just the IDs in these fields of the status.
func asIDs(fields ...string) style {
	return described(func(k *soak.Kind) {
		k.Field = ""
		k.IDs = func(o *unstructured.Unstructured) (ids []string) {
			for _, field := range fields {
				ids = append(ids, object{o}.status(field))
			}
			return ids
		}
	})
}

var (
	disk    = slot{kind: "disk", field: "disk"}
	spare   = slot{kind: "vm", field: "spare"}
	noWants = described(func(k *soak.Kind) { k.Wants = nil })

	vmAndDisk = newTarget(alsoHas(disk, true), asParts(disk))
	twoVMs    = newTarget(alsoHas(spare, true), asParts(spare))
)

// namedAfterObject gives each resource its object's name.
var namedAfterObject = behaves(func(op *operator) {
	op.request = func(o object, s slot) fakecloud.CreateRequest {
		return fakecloud.CreateRequest{Kind: s.kind, Name: o.GetName()}
	}
})

const (
	vanishedLate    = "faults: [{kind: vanish, at: 9m}]"
	deletedAtCreate = "duration: 1m\nfaults: [{kind: lose-reply, op: cloud.create, nth: 2}, {kind: delete, op: cloud.create, nth: 2}]"
)

var _ = DescribeTable("an object with several resources", shows,
	Entry("that differ in what is wanted of them", vmAndDisk, "duration: 10m"),
	Entry("of which one is edited", vmAndDisk, edited),
	Entry("of which one vanishes", vmAndDisk, vanishedLate),
	Entry("that differ, and has only a list of IDs", newTarget(alsoHas(disk, true), asIDs("vm", "disk")), calm, "stale-status: .*Kind.Parts"),
	Entry("of one kind", twoVMs, badDay),
	Entry("of one kind, that is deleted before it records both", twoVMs, deletedAtCreate),
	Entry("of one kind, that does not say so", newTarget(alsoHas(spare, true), asIDs("vm", "spare"), noWants), deletedAtCreate, "duplicate: .*Kind.Parts"),
	Entry("that makes one too many", newTarget(alsoHas(spare, true), asParts(spare), withoutTokens), lostCreate, "duplicate", "leak"),
	Entry("that does not watch the second", newTarget(alsoHas(disk, false), asParts(disk)), vanishedLate, "stuck: .*records disk-", "stale-status"),
	Entry("that does not, and has only a list of IDs", newTarget(alsoHas(disk, false), asIDs("vm", "disk"), noWants), vanishedLate, "stuck: .*records disk-", "stale-status"),
	Entry("that share a name, and does not watch the second", newTarget(alsoHas(disk, false), namedAfterObject, noWants), "cloud: {ids: named}\n"+vanishedLate, "stuck: .*records disk main"),
	Entry("that share a name, and watches both", newTarget(alsoHas(disk, true), namedAfterObject, noWants), "cloud: {ids: named}\n"+vanishedLate),
	Entry("beside an ID that is no resource's", newTarget(asIDs("vm", "Ready"), noWants), "duration: 10m"),
	Entry("that is paused while it makes the second", vmAndDisk, "faults: [{kind: lose-reply, op: cloud.create, nth: 2}, "+fmt.Sprintf(pause, "op: cloud.create, nth: 2")+"]"),
	Entry("that never makes the second", newTarget(asParts(disk)), calm, "stuck: .*records no disk", "stale-status"),
)

// findsByTag stores no ID. It searches for the object's UID, and deletes all but the oldest vm that it finds.
var findsByTag = behaves(func(op *operator) {
	tagsOf := func(o object) map[string]string { return map[string]string{"owner": string(o.GetUID())} }
	op.request = func(o object, _ slot) fakecloud.CreateRequest {
		return fakecloud.CreateRequest{Kind: "vm", Tags: tagsOf(o)}
	}
	keep := func(ctx context.Context, o object, count int) (int, error) {
		found, err := op.Cloud.List(ctx, fakecloud.Query{Kind: "vm", Tags: tagsOf(o)})
		for _, r := range found[min(count, len(found)):] {
			err = errors.Join(err, op.delete(ctx, r.Key))
		}
		return len(found), err
	}
	op.converge = func(ctx context.Context, o object) error {
		found, err := keep(ctx, o, 1)
		if err == nil && found == 0 {
			_, err = op.create(ctx, o, vm)
		}
		return cmp.Or(err, op.setCondition(ctx, o, "Ready", found > 0))
	}
	op.release = func(ctx context.Context, o object) error {
		_, err := keep(ctx, o, 0)
		return err
	}
})

var foundByTag = described(func(k *soak.Kind) {
	k.Field, k.Wants = "", nil
	k.FoundBy = func(o *unstructured.Unstructured, r fakecloud.Resource) bool {
		return r.Tags["owner"] == string(o.GetUID())
	}
})

var tagsOnly = newTarget(findsByTag, foundByTag, withoutTokens)

// secretOf returns the Secret that has an object's name.
func secretOf(o object, data map[string]string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName()}, StringData: data}
}

// keepsIDInSecret stores the vm's ID in a Secret, and nowhere else.
var keepsIDInSecret = behaves(func(op *operator) {
	op.converge = func(ctx context.Context, o object) error {
		if o.status("Ready") == "True" {
			return nil
		}
		r, err := op.create(ctx, o, vm)
		if err == nil {
			err = client.IgnoreAlreadyExists(op.kube.Create(ctx, secretOf(o, map[string]string{"id": r.ID})))
		}
		if err == nil {
			err = op.setCondition(ctx, o, "Ready", true)
		}
		return err
	}
})

var idInSecret = described(func(k *soak.Kind) {
	k.Field, k.Wants = "", nil
	k.IDInSecret = func(o *unstructured.Unstructured) soak.SecretKey { return soak.SecretKey{Name: o.GetName(), Key: "id"} }
})

var _ = DescribeTable("an object that does not hold its ID", shows,
	Entry("but finds its resource by a tag", tagsOnly, deleted),
	Entry("and finds that it has vanished", tagsOnly, vanishedLate),
	Entry("and makes a second while lists lag", tagsOnly, "duration: 2m\ncloud: {listDelay: 45s}", "duplicate"),
	Entry("and never deletes what it finds", newTarget(findsByTag, foundByTag, neverDeletes), calm, "leak"),
	Entry("and does not say how it finds it", newTarget(findsByTag), calm, "leak: .*FoundBy", "stuck: .*FoundBy", "stale-status: .*FoundBy"),
	Entry("but keeps it in a Secret", newTarget(keepsIDInSecret, idInSecret), badDay),
	Entry("and never deletes what the Secret names", newTarget(keepsIDInSecret, idInSecret, neverDeletes), calm, "leak"),
	Entry("and does not say that a Secret has it", newTarget(keepsIDInSecret), calm, "leak: .*IDInSecret", "stuck: .*IDInSecret", "stale-status: .*IDInSecret"),
)

// storesPassword writes the password that a create returns to a Secret, before or after it stores the ID.
// It never replaces a Secret that is there.
func storesPassword(first bool) style {
	return style{
		operator: func(op *operator) {
			op.converge = inOrder(func(ctx context.Context, o object) error {
				if o.status("vm") != "" {
					return nil
				}
				r, err := op.create(ctx, o, vm)
				if err != nil {
					return err
				}
				steps := []step{
					func(ctx context.Context, o object) error { return op.setStatus(ctx, o, "vm", r.ID) },
					func(ctx context.Context, o object) error {
						return client.IgnoreAlreadyExists(op.kube.Create(ctx, secretOf(o, map[string]string{"url": "db://admin:" + r.Fields["password"]})))
					},
				}
				if first {
					slices.Reverse(steps)
				}
				return inOrder(steps...)(ctx, o)
			}, op.converge)
		},
		target: func(t *soak.Target) {
			t.Kinds[0].Keeps = func(o *unstructured.Unstructured) []soak.Kept {
				return []soak.Kept{{Field: "password", InSecret: soak.SecretKey{Name: o.GetName(), Key: "url"}}}
			}
		},
	}
}

// checksSecrets has an invariant that fails with the names and keys of the Secrets that it sees.
var checksSecrets = style{target: func(t *soak.Target) {
	t.Invariants = []soak.Invariant{{Name: "no-secrets", Check: func(s soak.State) error {
		if len(s.Secrets) == 0 {
			return nil
		}
		return fmt.Errorf("%s has %s", s.Secrets[0].Name, s.Secrets[0].Data["url"])
	}}}
}}

const crashBeforeSecret = "faults: [{kind: crash, op: kube.create, when: before, nth: 1}]"

var passwordFirst, passwordLast = newTarget(storesPassword(true)), newTarget(storesPassword(false))

var _ = DescribeTable("a value that the cloud returns only once", shows,
	Entry("is stored before the ID", passwordFirst, badDay),
	Entry("is stored after it, in peace", passwordLast, calm),
	Entry("is lost in a crash between the two", passwordLast, crashBeforeSecret, "lost-secret: .*has not kept the password of vm-"),
	Entry("is lost, and the object is deleted later", passwordLast, crashBeforeSecret+"\nworkload: {deleteAfter: 8m}", "lost-secret"),
	Entry("is that of an earlier resource", passwordFirst, "faults: [{kind: vanish, at: 1m}]", "lost-secret: .*what it keeps is not the password"),
	Entry("can be read by an invariant", newTarget(storesPassword(true), checksSecrets), calm, "invariant/no-secrets: main has db://admin:secret-"),
)

// syncsAll makes each reconcile work on every Machine.
var syncsAll = behaves(func(op *operator) {
	op.converge = func(ctx context.Context, _ object) error {
		all, err := op.machines(ctx)
		for _, o := range all {
			if len(o.GetFinalizers()) > 0 && o.GetDeletionTimestamp() == nil {
				err = cmp.Or(err, op.convergeVM(ctx, o))
			}
		}
		return err
	}
})

var _ = DescribeTable("a reconcile that works on every object", shows,
	Entry("makes no duplicate", newTarget(syncsAll), three+"\nfaults: [{kind: error, op: cloud.create, times: 3}]"),
)
