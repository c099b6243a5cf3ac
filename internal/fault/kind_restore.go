package fault

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

func init() {
	register(Kind{
		Name: "restore", Trigger: CallOrMoment, Scope: OnCluster,
		Optional: []string{"status", "age", "for"}, Validate: validateRestore,
		KillsCaller: true, NeedsOldVersions: true,
		Plan: planRestore,
	})
}

// The values of "status" under which a restored object gets its status back. By default it does not.
const (
	statusKept = "kept"
	statusLate = "late"
)

// serverSetMetadata is the metadata that does not survive a backup and a restore.
var serverSetMetadata = []string{"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "ownerReferences"}

func validateRestore(given map[string]string) []Problem {
	late := given["status"] == statusLate
	_, hasDelay := given["for"]
	switch {
	case late && !hasDelay:
		return []Problem{{Message: `a restore with "status: late" needs "for"`}}
	case !late && hasDelay:
		return []Problem{{Field: "for", Message: `applies to a restore only with "status: late"`}}
	}
	return nil
}

// planRestore kills every process, and makes each object anew from a backup. An object
// that is being deleted is left alone, as backup tools leave it out.
func planRestore(w World, f Firing) *Action {
	if !slices.ContainsFunc(w.Objects(), notDeleting) {
		return nil
	}
	return &Action{Do: func() {
		for _, p := range w.Processes() {
			p.Crash()
		}
		for _, o := range w.Objects() {
			if notDeleting(o) {
				restoreObject(w, f, o)
			}
		}
	}}
}

// restoreObject removes an object without letting its finalizers run, and creates it again as it was f.Age ago.
func restoreObject(w World, f Firing, o Object) {
	backup := o.VersionAt(w.Sim().Now() - f.Age)
	content := backup.UnstructuredContent()
	metadata, _ := content["metadata"].(map[string]any)
	for _, field := range serverSetMetadata {
		delete(metadata, field)
	}
	// Whoever held the object back then is no longer there to let it go.
	backup.SetFinalizers(withoutHold(backup))
	status, hadStatus := content["status"]
	if f.Status != statusKept {
		delete(content, "status")
	}

	o.Update(history.Backup, func(m Manifest) { m.SetFinalizers(nil) })
	o.Delete(history.Backup)
	w.Create(history.Backup, backup)
	if f.Status == statusLate && hadStatus {
		w.SettleAfter(f.Length, func() {
			o.Update(history.Backup, func(m Manifest) { m.UnstructuredContent()["status"] = status })
		})
	}
}
