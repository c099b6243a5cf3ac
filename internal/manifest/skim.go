package manifest

import (
	"hash/maphash"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"
)

// Nearly all of a CRD's text is its schemas, and a large provider has tens of megabytes of them. So a CRD is at first only
// skimmed: its schemas are passed over by their indentation, and are not parsed until they are asked for.

const (
	schemaKey = "openAPIV3Schema"
	// skippedSchema takes the place of each schema in a skimmed CRD.
	skippedSchema = "soaksim-skipped"
)

// A bookmark finds a skimmed document again. Keeping its text would take as much memory as all the files.
type bookmark struct {
	reader   *Reader
	start    Position
	checksum uint64
}

// skim parses a document without its schemas. It returns false unless the document is one CRD in block style.
func (r *Reader) skim(d document) (parsed, bool) {
	text, skipped := withoutSchemas(d.text)
	// An anchor could stand for any amount of text, which only the full parse guards against.
	if skipped == 0 || strings.Contains(text, "&") {
		return parsed{}, false
	}
	var fields map[string]any
	data, err := kubeyaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(data, &fields)
	}
	crd := unstructured.Unstructured{Object: fields}
	// A line that only looks like the start of a schema, as in a block of text, makes the counts differ.
	if err != nil || crd.GetKind() != "CustomResourceDefinition" || crd.GetName() == "" || countSkippedSchemas(fields) != skipped {
		return parsed{}, false
	}
	return parsed{value: fields, at: d.startOfValue(), bookmark: &bookmark{reader: r, start: d.start, checksum: d.checksum()}}, true
}

// startOfValue returns a document's first line that is neither blank nor a comment.
func (d document) startOfValue() Position {
	at := d.start
	for line := range strings.Lines(d.text) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			break
		}
		at.Line++
	}
	return at
}

var checksumSeed = maphash.MakeSeed()

func (d document) checksum() uint64 { return maphash.String(checksumSeed, d.text) }

// withoutSchemas returns a document's text without the lines of its schemas, and how many schemas there were.
func withoutSchemas(text string) (string, int) {
	var kept strings.Builder
	// keyIndent is that of the schema's key while a schema is being skipped, and else -1.
	keyIndent, skipped := -1, 0
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		switch {
		case keyIndent >= 0 && (indent > keyIndent || content == "\n" || strings.HasPrefix(content, "#")):
		case strings.TrimSpace(content) == schemaKey+":":
			kept.WriteString(line[:indent] + schemaKey + ": " + skippedSchema + "\n")
			keyIndent = indent
			skipped++
		default:
			kept.WriteString(line)
			keyIndent = -1
		}
	}
	return kept.String(), skipped
}

func countSkippedSchemas(crd map[string]any) int {
	count := 0
	for _, version := range versionsOf(crd) {
		if schema, _ := version["schema"].(map[string]any); schema[schemaKey] == skippedSchema {
			count++
		}
	}
	return count
}

// versionsOf returns the mappings in a CRD's list of versions, without copying them.
func versionsOf(crd map[string]any) []map[string]any {
	value, _, _ := unstructured.NestedFieldNoCopy(crd, "spec", "versions")
	items, _ := value.([]any)
	var versions []map[string]any
	for _, item := range items {
		if version, ok := item.(map[string]any); ok {
			versions = append(versions, version)
		}
	}
	return versions
}

// WithoutSchemas returns a copy of a CRD, skimmed or not, that has no schemas.
func (m Manifest) WithoutSchemas() Manifest {
	m.Unstructured = m.DeepCopy()
	for _, version := range versionsOf(m.Object) {
		delete(version, "schema")
	}
	return m
}

// Whole returns the manifest with all that its file says. Only a CRD that was skimmed lacks anything. The Reader
// gets the warnings about the rest, so like its own methods this is for one goroutine at a time.
func (m Manifest) Whole() (Manifest, error) {
	if m.bookmark == nil {
		return m, nil
	}
	r := m.bookmark.reader
	documents, err := r.splitFile(m.Source.File)
	if err != nil {
		return Manifest{}, err
	}
	for _, d := range documents {
		if d.start != m.bookmark.start || d.checksum() != m.bookmark.checksum {
			continue
		}
		p, err := d.parse()
		if err != nil {
			return Manifest{}, err
		}
		r.warnOfRepeatedKey(p)
		r.found = nil
		if err := r.addObjects(p); err != nil {
			return Manifest{}, err
		}
		return r.found[0], nil
	}
	return Manifest{}, m.Source.Errorf("the file has changed since the run began")
}

// Equal reports whether two manifests say the same. One that cannot be read whole equals no other.
func (m Manifest) Equal(other Manifest) bool {
	if m.bookmark != nil && other.bookmark != nil && m.bookmark.checksum == other.bookmark.checksum {
		return true
	}
	a, errA := m.Whole()
	b, errB := other.Whole()
	return errA == nil && errB == nil && reflect.DeepEqual(a.Object, b.Object)
}
