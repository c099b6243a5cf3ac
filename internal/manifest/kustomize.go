package manifest

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	// kustomizationNames are the names under which kustomize looks for a folder's kustomization.
	kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
	// resourceFields list the files and folders of a kustomization, and inertFields change no object by themselves.
	resourceFields = []string{"resources", "bases"}
	inertFields    = []string{"apiVersion", "kind", "metadata", "configurations", "crds", "openapi", "sortOptions", "generatorOptions"}
	// configurationFields are those of a file that tells kustomize's transformers where to look.
	configurationFields = []string{
		"nameReference", "varReference", "namespace", "namePrefix", "nameSuffix", "images", "replicas",
		"commonLabels", "commonAnnotations", "labels", "templateLabels",
	}
)

// A kustomization is recognised and not run: its resources are read as they stand.
type kustomization struct {
	parsed
	// helpers holds the paths that its other fields may mean, such as those of patches. Those are no objects.
	helpers map[string]bool
}

// isKustomization knows one by its API group or, since that is optional, by the name of its file.
func isKustomization(p parsed) bool {
	fields, isMapping := p.value.(map[string]any)
	if apiVersion, _ := fields["apiVersion"].(string); apiVersion != "" {
		return strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/")
	}
	return isMapping && slices.Contains(kustomizationNames, path.Base(p.at.File))
}

// isKustomizeConfiguration knows a file such as kubebuilder's kustomizeconfig.yaml by its fields, since
// the kustomization beside it often names it only in a comment.
func isKustomizeConfiguration(p parsed) bool {
	fields, _ := p.value.(map[string]any)
	for key, value := range fields {
		if _, isList := value.([]any); !isList || !slices.Contains(configurationFields, key) {
			return false
		}
	}
	return len(fields) > 0
}

func newKustomization(p parsed) *kustomization {
	k := &kustomization{parsed: p, helpers: map[string]bool{}}
	walk(p.tree, func(field string, _, value *yaml.Node) {
		top, _, _ := strings.Cut(field, "[")
		if value.Kind == yaml.ScalarNode && !slices.Contains(resourceFields, top) {
			// A generator names a file as "path" or as "key=path".
			k.helpers[k.resolve(value.Value[strings.LastIndex(value.Value, "=")+1:])] = true
		}
	})
	return k
}

func (k *kustomization) resolve(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(path.Dir(k.at.File), name)
}

// mentions reports whether a file is one of the helpers. The receiver may be nil.
func (k *kustomization) mentions(file string) bool { return k != nil && k.helpers[file] }

// kustomizationAmong returns the kustomization of a folder with these entries, or nil.
func (r *Reader) kustomizationAmong(folder string, entries []fs.DirEntry) *kustomization {
	var found *kustomization
	for _, entry := range entries {
		if !slices.Contains(kustomizationNames, entry.Name()) {
			continue
		}
		file := Position{File: path.Join(folder, entry.Name())}
		documents, err := r.parseFile(file.File)
		switch {
		case err != nil:
			r.Warnf(file, "not read: %v", err)
		case len(documents) == 0:
		case len(documents) > 1 || !isKustomization(documents[0]) || found != nil:
			r.Warnf(file, "not read, since a file of this name must be the folder's one kustomization")
		default:
			found = newKustomization(documents[0])
		}
	}
	return found
}

// readResources reads what a kustomization lists, and warns of all else that kustomize would do.
func (r *Reader) readResources(k *kustomization) error {
	fields := k.value.(map[string]any)
	var notRun []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		items, isList := fields[key].([]any)
		switch {
		case fields[key] == nil || (isList && len(items) == 0) || slices.Contains(inertFields, key):
		case !isList || !slices.Contains(resourceFields, key):
			notRun = append(notRun, key)
		default:
			for i, item := range items {
				if err := r.readResource(k, k.part(item, itemOf(valueOf(k.tree, key), i))); err != nil {
					return err
				}
			}
		}
	}
	if len(notRun) > 0 {
		r.Warnf(k.at, "kustomize is not run, so these have no effect: %s; if they matter, use the output of kustomize build", strings.Join(notRun, ", "))
	}
	return nil
}

func (r *Reader) readResource(k *kustomization, resource parsed) error {
	name, _ := resource.value.(string)
	if _, err := fs.Stat(r.files, k.resolve(name)); err != nil || name == "" {
		r.Warnf(resource.at, "the resource %q is not read, since it is no local file or folder", name)
		return nil
	}
	return r.readPath(k.resolve(name))
}
