package hack_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestHack(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "hack")
}

// fakeGo stands in for `go build`. Each binary that it writes has one scenario, for every target, and passes it.
const fakeGo = `#!/bin/sh
while [ "$1" != -o ]; do shift; done
name=${2##*/}
[ "$name" != "$BROKEN" ] || exit 1
echo "compiled $name"
mkdir -p bin
cat >"bin/$name" <<'END'
#!/bin/sh
case $1 in
  list) echo one ;;
  show) echo 'targets: [incidents]' ;;
  run) echo "verdict of $3" ;;
esac
END
chmod +x "bin/$name"
`

var _ = Describe("make soak", func() {
	soak := func(variables ...string) ([]string, error) {
		dir := GinkgoT().TempDir()
		Expect(os.Mkdir(filepath.Join(dir, "hack"), 0o755)).To(Succeed())
		for _, name := range []string{"Makefile", "hack/soak.sh"} {
			data, err := os.ReadFile("../" + name)
			Expect(err).NotTo(HaveOccurred())
			Expect(os.WriteFile(filepath.Join(dir, name), data, 0o755)).To(Succeed())
		}
		Expect(os.WriteFile(filepath.Join(dir, "go"), []byte(fakeGo), 0o755)).To(Succeed())
		cmd := exec.Command("make", append([]string{"soak", "GO=./go"}, variables...)...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
		output, err := cmd.Output()
		return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' }), err
	}

	It("says what it builds, and gives each verdict before it builds for the next", func() {
		Expect(soak()).To(HaveExactElements(
			HavePrefix("Building bin/soaksim,"), "compiled soaksim", "verdict of runtime",
			HavePrefix("Building bin/soaksim-crossplane,"), "compiled soaksim-crossplane", "verdict of crossplane",
			HavePrefix("Building bin/soaksim-incidents,"), "compiled soaksim-incidents", "verdict of incidents",
		))
	})

	It("builds only what its targets need", func() {
		Expect(soak("TARGETS=crossplane")).To(HaveExactElements(HavePrefix("Building"), "compiled soaksim-crossplane", "verdict of crossplane"))
	})

	It("fails if a later build does", func() {
		lines, err := soak("BROKEN=soaksim-crossplane")
		Expect(err).To(HaveOccurred())
		Expect(lines).To(And(ContainElement("verdict of runtime"), Not(ContainElement("verdict of crossplane"))))
	})
})
