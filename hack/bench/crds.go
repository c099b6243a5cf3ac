package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/soak"
)

const (
	// crdFolder holds unusedCRDs files. With fieldsPerSection, each has the 60 KB or so of a CRD of a large provider.
	crdFolder        = "crds"
	unusedCRDs       = 799
	fieldsPerSection = 45
)

// withCRDs returns the bundled target, with its files on disk and more CRDs beside its own.
func withCRDs(name string, more ...string) *soak.Target {
	t := bundled.Target()
	t.Name, t.Files, t.CRDs = name, nil, append(t.CRDs, more...)
	return t
}

// writeCRDs writes the files of those targets into the current folder.
func writeCRDs() error {
	own := bundled.Target()
	for _, name := range append(own.CRDs, own.Objects...) {
		data, err := fs.ReadFile(own.Files, name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(name, data, 0o644); err != nil {
			return err
		}
	}
	if err := os.Mkdir(crdFolder, 0o755); err != nil {
		return err
	}
	for i := range unusedCRDs {
		kind := fmt.Sprintf("Thing%d", i)
		text := crdText(fmt.Sprintf("service%d.bench.test", i/5), kind, largeSchema(kind))
		if err := os.WriteFile(filepath.Join(crdFolder, kind+".yaml"), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// crdText returns a CRD in the layout of controller-gen, with the columns that a managed resource has.
func crdText(group, kind, schema string) string {
	var columns strings.Builder
	for _, name := range []string{"Synced", "Ready", "Identified", "Aged"} {
		fmt.Fprintf(&columns, "    - jsonPath: .status.conditions[?(@.type=='%s')].status\n      name: %s\n      type: string\n", name, strings.ToUpper(name))
	}
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    generator: bench
  name: %[3]ss.%[1]s
spec:
  group: %[1]s
  names:
    categories:
    - managed
    - bench
    kind: %[2]s
    listKind: %[2]sList
    plural: %[3]ss
    singular: %[3]s
  scope: Cluster
  versions:
  - additionalPrinterColumns:
%[4]s    name: v1
    schema:
      openAPIV3Schema:
%[5]s    served: true
    storage: true
    subresources:
      status: {}
`, group, kind, strings.ToLower(kind), columns.String(), indent(schema, 8))
}

// largeSchema returns a schema with many described fields, and a CEL rule.
func largeSchema(kind string) string {
	var fields strings.Builder
	for i := range fieldsPerSection {
		fmt.Fprintf(&fields, `setting%[2]d:
  description: |-
    Setting %[2]d of the %[1]s, which is sent to the cloud as it stands.
    A change to it is applied in place.
  items:
    properties:
      key:
        description: The name of one entry.
        type: string
    type: object
  type: array
`, kind, i)
	}
	section := "properties:\n" + indent(fields.String(), 2) + "type: object\n"
	return "properties:\n  spec:\n    properties:\n      forProvider:\n" + indent(section, 8) + "      initProvider:\n" + indent(section, 8) +
		"    type: object\n    x-kubernetes-validations:\n    - rule: has(self.forProvider.setting0) || has(self.initProvider)\n" +
		"  status:\n    properties:\n      atProvider:\n" + indent(section, 8) + "    type: object\ntype: object\n"
}

func indent(text string, spaces int) string {
	var indented strings.Builder
	for line := range strings.Lines(text) {
		indented.WriteString(strings.Repeat(" ", spaces) + line)
	}
	return indented.String()
}
