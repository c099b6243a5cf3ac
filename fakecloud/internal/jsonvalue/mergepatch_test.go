package jsonvalue

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func mustDecodeObject(text string) Object {
	GinkgoHelper()
	value, ok := Decode(text)
	Expect(ok).To(BeTrue(), text)
	return value.(Object)
}

// A resource and a request's body are always objects, so other targets and patches occur only as fields.
var _ = DescribeTable("A merge patch", func(target, patch, want string) {
	merged, err := MergePatch(mustDecodeObject(target), mustDecodeObject(patch))
	Expect(err).NotTo(HaveOccurred())
	Expect(Encode(merged)).To(Equal(want))
},
	Entry("changes nothing when it is empty", `{"a":1}`, `{}`, `{"a":1}`),
	Entry("merges nested objects", `{"a":{"b":1,"c":2}}`, `{"a":{"c":3,"d":4}}`, `{"a":{"b":1,"c":3,"d":4}}`),
	Entry("keeps the digits of numbers", `{"a":9007199254740993,"b":1.50}`, `{"c":1E+400,"d":-0,"e":[0.10]}`,
		`{"a":9007199254740993,"b":1.50,"c":1E+400,"d":-0,"e":[0.10]}`),
	Entry("leaves keys in order", `{"z":{"y":1}}`, `{"z":{"b":1,"a":2},"m":[{"d":1,"c":2}]}`, `{"m":[{"c":2,"d":1}],"z":{"a":2,"b":1,"y":1}}`),
	Entry("does not escape HTML", `{"<a>":"&"}`, `{"b&":"<\u003e"}`, `{"<a>":"&","b&":"<>"}`),
	Entry("gives no key a special meaning", `{"":1,"a/b":1,"~0":1,"~":1}`, `{"":{"":2},"a/b":null,"~0":null}`, `{"":{"":2},"~":1}`),

	Entry("removes a field that it sets to null", `{"a":1,"b":{"c":1,"d":2}}`, `{"a":null,"b":{"c":null},"x":null}`, `{"b":{"d":2}}`),
	Entry("drops the nulls of a new object", `{}`, `{"a":{"b":null,"c":{"d":null}}}`, `{"a":{"c":{}}}`),
	Entry("keeps the target's own nulls", `{"a":{"b":null},"c":[null,{"d":null}]}`, `{"a":{"e":1}}`, `{"a":{"b":null,"e":1},"c":[null,{"d":null}]}`),
	Entry("removes a field that is null already", `{"a":{"b":null}}`, `{"a":{"b":null}}`, `{"a":{}}`),
	Entry("keeps null elements of an array", `{}`, `{"a":[null,1,[null]]}`, `{"a":[null,1,[null]]}`),
	Entry("keeps null fields inside a new array", `{}`, `{"a":[{"b":null}]}`, `{"a":[{"b":null}]}`),
	Entry("keeps null fields inside an array that replaces another", `{"a":[1]}`, `{"a":[[{"b":{"c":null}}]]}`, `{"a":[[{"b":{"c":null}}]]}`),
	Entry("keeps null fields inside an array in a new object", `{}`, `{"a":{"b":[{"c":null}],"d":null}}`, `{"a":{"b":[{"c":null}]}}`),

	Entry("replaces a scalar with an object", `{"a":"text"}`, `{"a":{"b":1,"c":null}}`, `{"a":{"b":1}}`),
	Entry("replaces an array with an object", `{"a":[1]}`, `{"a":{"b":1,"c":null}}`, `{"a":{"b":1}}`),
	Entry("replaces null with an object", `{"a":null}`, `{"a":{"b":1,"c":null}}`, `{"a":{"b":1}}`),
	Entry("replaces an object with a scalar", `{"a":{"b":1}}`, `{"a":false}`, `{"a":false}`),
	Entry("replaces an object with an array", `{"a":{"b":1}}`, `{"a":[{"b":null}]}`, `{"a":[{"b":null}]}`),
	Entry("replaces an array with an empty one", `{"a":[1]}`, `{"a":[]}`, `{"a":[]}`),
)
