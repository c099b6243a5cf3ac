package rest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/filter"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// A Selector is a way in which a request filters a list.
type Selector struct {
	// Exactly one of these says where the filter is: in a query parameter, a header, or a field of the body.
	Param  string `yaml:"param"`
	Header string `yaml:"header"`
	Body   string `yaml:"body"`
	// Match says how it is read. The default is Equals.
	Match Match `yaml:"match"`
	// Field is the resource's field that it applies to. The default is the TagsField for Labels, and otherwise
	// the name of the Param or the Body.
	Field string `yaml:"field"`
	// Fields are those that a JSON filter or an Expression may name. One may end in *.
	Fields []string `yaml:"fields"`
}

// A Match says how a filter is read.
type Match string

// The ways to read a filter. With the first three, one that is given several times selects by any of its values.
const (
	// Equals compares the field's text, or that of any of its items.
	Equals Match = "equals"
	// Contains looks for a part of that text, in any letter case, and Prefix for its start.
	Contains Match = "contains"
	Prefix   Match = "prefix"
	// Labels is a label selector as in Kubernetes, such as "team=red,!old".
	Labels Match = "labels"
	// JSON is an object such as {"label": "a", "size": {"+gt": 2}}.
	JSON Match = "json"
	// Expression joins comparisons by "and", as in `name = "a" AND size != 2` or `name eq 'a'`.
	Expression Match = "expression"
)

var matches = yamlstruct.Words(Equals, Contains, Prefix, Labels, JSON, Expression)

func (c *compiler) checkSelectors(selectors []Selector, at place) {
	for i, s := range selectors {
		at := at.item(i)
		checkKeyword(c, s.Match, matches, at.field("Match"))
		c.require(countGiven(s.Param, s.Header, s.Body) == 1, at, "a selector needs exactly one of Param, Header and Body")
		if namesFields := s.Match == JSON || s.Match == Expression; namesFields {
			c.require(len(s.Fields) > 0 && s.Field == "", at, "a selector that matches by %s needs Fields, and takes no Field", s.Match)
		} else {
			c.require(len(s.Fields) == 0, at, "only a selector that matches by json or expression takes Fields")
			c.require(s.Header == "" || s.Field != "" || s.Match == Labels, at, "a selector in a header needs a Field")
		}
	}
}

// readFilters takes from the request all that selects from a list.
func (c *call) readFilters() error {
	for _, s := range c.collection.selectors {
		where, texts := c.takeFilter(s)
		test, err := c.parseFilter(s, texts)
		if err != nil {
			return c.refuse("%s: %v", where, err)
		}
		if len(texts) > 0 {
			c.filters = append(c.filters, test)
		}
	}
	c.tags = map[string]string{}
	for _, pairs := range c.takeParam(c.collection.TagParam) {
		for pair := range strings.SplitSeq(pairs, ",") {
			key, value, ok := strings.Cut(pair, "=")
			if !ok {
				return c.refuse("the tag filter %q is not key=value", pair)
			}
			c.tags[key] = value
		}
	}
	return nil
}

// takeFilter returns each value that the request gives a selector, and says where that is.
func (c *call) takeFilter(s Selector) (where string, texts []string) {
	switch {
	case s.Header != "":
		return "the header " + s.Header, c.takeHeader(s.Header)
	case s.Param != "":
		return fmt.Sprintf("the query parameter %q", s.Param), c.takeParam(s.Param)
	}
	for _, item := range jsonvalue.Items(c.takeField(s.Body)) {
		texts = append(texts, jsonvalue.Text(item))
	}
	return fmt.Sprintf("the body's field %q", s.Body), texts
}

func (c *call) parseFilter(s Selector, texts []string) (filter.Test, error) {
	field := cmp.Or(s.Field, s.Param, s.Body)
	var alternatives, conditions []filter.Test
	for _, text := range texts {
		var condition filter.Test
		var err error
		switch s.Match {
		case Contains:
			alternatives = append(alternatives, filter.Contains(field, text))
		case Prefix:
			alternatives = append(alternatives, filter.HasPrefix(field, text))
		case Labels:
			condition, err = filter.Labels(cmp.Or(s.Field, c.collection.TagsField, "labels"), text)
		case JSON:
			condition, err = filter.JSON(text, s.Fields, c.ignoredParams())
		case Expression:
			condition, err = filter.Expression(text, s.Fields)
		default:
			alternatives = append(alternatives, filter.Equals(field, text))
		}
		if err != nil {
			return nil, err
		}
		if condition != nil {
			conditions = append(conditions, condition)
		}
	}
	if alternatives != nil {
		return filter.Any(alternatives), nil
	}
	return filter.All(conditions), nil
}
