package soak_test

import (
	"os"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/soaksim/soaksim/internal/bundled"
)

var _ = DescribeTableSubtree("manifests with a byte order mark and CRLF",
	func(fileEncoding encoding.Encoding) {
		network := func(name, size string) string {
			return "apiVersion: soaksim.io/v1\r\nkind: Network\r\nmetadata: {name: " + name + "}\r\nspec: {size: " + size + "}\r\n"
		}
		encodedFile := func(contents string) *fstest.MapFile {
			GinkgoHelper()
			data, err := fileEncoding.NewEncoder().Bytes([]byte(contents))
			Expect(err).NotTo(HaveOccurred())
			return &fstest.MapFile{Data: data}
		}
		validate := func(objects string) error {
			GinkgoHelper()
			crd, err := os.ReadFile("../internal/bundled/crd.yaml")
			Expect(err).NotTo(HaveOccurred())
			target := bundled.Target()
			target.Files = fstest.MapFS{"crd.yaml": encodedFile(string(crd)), "network.yaml": encodedFile(objects)}
			return target.Validate(nil)
		}

		It("are read", func() {
			Expect(validate("# réseau\r\n" + network("a", "1"))).To(Succeed())
		})

		It("are refused with the line of the document at fault", func() {
			Expect(validate(network("a", "1") + "---\r\n" + network("b", "0"))).
				To(MatchError(ContainSubstring(`network.yaml:6: Network.soaksim.io "b" is invalid`)))
		})
	},
	Entry("in UTF-8", unicode.UTF8BOM),
	Entry("in little-endian UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	Entry("in big-endian UTF-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
)
