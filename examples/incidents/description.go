package main

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/soak"
)

// accessKey is the field of an instance that only its create returns.
const accessKey = "accessKey"

// instances describes the kind of resource that is reached through Env.Cloud. It stores zones in lower case, and refuses to change an image.
var instances = fakecloud.Kind{
	Name: instance, SecretField: accessKey,
	Admit: func(before, after *fakecloud.Resource, _ fakecloud.Truth) error {
		if after == nil {
			return nil
		}
		if before != nil && before.Fields["image"] != after.Fields["image"] {
			return &fakecloud.Error{Code: fakecloud.Rejected, Detail: "the image of an instance cannot be changed"}
		}
		after.Fields["zone"] = strings.ToLower(after.Fields["zone"])
		return nil
	},
}

// othersInstance belongs to another cluster that uses the same account.
var othersInstance = fakecloud.CreateRequest{Kind: instance, Name: "their-database", Tags: map[string]string{"cluster": "theirs", "server": "database"}}

// servers tells soaksim how to read a Server.
var servers = soak.Kind{
	Name: "Server", Field: "status.id", EditReplaces: true,
	Ready:   func(o *unstructured.Unstructured) bool { return server{o}.status("phase") == running },
	Refused: func(o *unstructured.Unstructured) bool { return server{o}.status("phase") == refused },
	Synced:  func(o *unstructured.Unstructured) bool { return server{o}.status("error") == "" },
	Wants: func(o *unstructured.Unstructured) map[string]string {
		image := server{o}.spec("image")
		if (server{o}).status("path") != "" {
			image = strconv.Quote(image) // The REST API keeps its fields as JSON.
		}
		return map[string]string{"image": image}
	},
	Edit: func(o *unstructured.Unstructured, nth int) {
		o.Object["spec"].(map[string]any)["image"] = fmt.Sprint("debian-", nth)
	},
	Keeps: func(o *unstructured.Unstructured) []soak.Kept {
		if name := (server{o}).status("keySecretName"); name != "" {
			return []soak.Kept{{Field: accessKey, InSecret: soak.SecretKey{Name: name, Key: accessKey}}}
		}
		return nil
	},
}
