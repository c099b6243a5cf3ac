package fault

import "strconv"

// touchAnnotation is an annotation that means nothing to any controller.
const touchAnnotation = "soaksim.io/touched"

// touch changes an object in a harmless way, by counting up touchAnnotation. Storing that
// gives the object a new resource version, and wakes whoever watches it.
func touch(m Manifest) {
	count, _ := strconv.Atoi(m.GetAnnotations()[touchAnnotation])
	setAnnotation(m, touchAnnotation, strconv.Itoa(count+1))
}

// setAnnotation sets an annotation, or removes it if value is empty.
func setAnnotation(m Manifest, key, value string) {
	annotations := m.GetAnnotations()
	switch {
	case value == "":
		delete(annotations, key)
	case annotations == nil:
		annotations = map[string]string{key: value}
	default:
		annotations[key] = value
	}
	m.SetAnnotations(annotations)
}
