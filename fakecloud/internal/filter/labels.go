package filter

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

// Labels reads a label selector as Kubernetes writes them, such as "team=red,!old,env in (a,b)". It applies to
// a field that holds an object.
func Labels(field, text string) (Test, error) {
	selector, err := labels.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a label selector: %w", text, err)
	}
	return func(o jsonvalue.Object) bool {
		given, _ := jsonvalue.Get(o, field).(jsonvalue.Object)
		set := labels.Set{}
		for key, value := range given {
			set[key] = jsonvalue.Text(value)
		}
		return selector.Matches(set)
	}, nil
}
