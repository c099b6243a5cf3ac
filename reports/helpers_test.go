package reports_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

func renderText(r *result.Report, s reports.Style) string {
	GinkgoHelper()
	var out strings.Builder
	Expect(reports.Text(&out, r, s)).To(Succeed())
	return out.String()
}

// writeReport writes a report to a new folder, and returns the folder.
func writeReport(r *result.Report) string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Expect(reports.Write(dir, r)).To(Succeed())
	return dir
}

func readFile(dir, name string) string {
	GinkgoHelper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	Expect(err).NotTo(HaveOccurred())
	return string(data)
}

// writeFile writes a file under dir, and makes any folders that it needs.
func writeFile(dir, name, text string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
}

// listFiles returns the paths of all files under dir, relative to it.
func listFiles(dir string) []string {
	GinkgoHelper()
	var names []string
	Expect(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return err
	})).To(Succeed())
	return names
}
