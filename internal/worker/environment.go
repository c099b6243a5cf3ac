package worker

import (
	"os"
	"slices"
	"strings"
)

// An environment variable is kept from workers if its name starts with one of these prefixes, or holds one
// of these words.
var (
	secretPrefixes = []string{
		"AWS_", "GOOGLE_", "GCLOUD_", "GCP_", "GCE_", "CLOUDSDK_", "AZURE_", "ARM_", "MSI_", "IDENTITY_",
		"ALICLOUD_", "ALIBABA_", "OCI_", "OS_", "VAULT_", "KUBERNETES_", "XDG_CONFIG_",
	}
	secretWords = []string{"TOKEN", "SECRET", "PASSWORD", "CREDENTIAL", "_KEY", "APIKEY", "_PROXY"}
)

// environment returns a worker's environment: the parent's, less whatever could
// let a controller into a real cloud or cluster. SDKs that insist on credentials
// find dummies, and no home directory in which to find others.
func environment(parent []string, target string) []string {
	env := slices.DeleteFunc(slices.Clone(parent), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return slices.ContainsFunc(secretPrefixes, func(p string) bool { return strings.HasPrefix(name, p) }) ||
			slices.ContainsFunc(secretWords, func(w string) bool { return strings.Contains(name, w) })
	})
	// Of two entries with one name, the later counts.
	return append(env,
		targetVariable+"="+target,
		// The scheduler does one thing at a time, so one thread is fastest, and the workers fill the cores between
		// them.
		"GOMAXPROCS=1",
		"TZ=UTC",
		"HOME=/nonexistent",
		"KUBECONFIG="+os.DevNull,
		"AWS_ACCESS_KEY_ID=soaksim",
		"AWS_SECRET_ACCESS_KEY=soaksim",
		"AWS_CONFIG_FILE="+os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE="+os.DevNull,
		"AWS_EC2_METADATA_DISABLED=true",
		"GCE_METADATA_HOST=metadata.soaksim.invalid",
	)
}
