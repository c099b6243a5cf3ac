// Package environment makes the environment variables of a worker, in which a cloud's SDK finds dummy
// credentials, none of the user's, and no metadata service. docs/environment.md describes them, and the
// module in the folder sdktest tries them on the real SDKs.
package environment

import (
	"os"
	"slices"
	"strings"
)

// A variable is kept from workers if its name starts with one of these prefixes, or holds one of these words.
var (
	secretPrefixes = []string{
		"AWS_", "GOOGLE_", "GCLOUD_", "GCP_", "GCE_", "CLOUDSDK_", "AZURE_", "ARM_", "MSAL_", "MSI_", "IDENTITY_", "IMDS_",
		"ALICLOUD_", "ALIBABA_", "OCI_", "OS_", "VAULT_", "KUBERNETES_", "XDG_CONFIG_",
	}
	secretWords = []string{"TOKEN", "SECRET", "PASSWORD", "CREDENTIAL", "_KEY", "APIKEY", "_PROXY"}
)

const (
	dummy     = "soaksim"
	dummyUUID = "00000000-0000-0000-0000-000000000000"
	awsRegion = "us-east-1"
	// noHost is for the SDKs whose metadata service can be moved but not turned off. No URL can have it as its
	// host, so a request fails before it is sent, with an error that quotes it.
	noHost = "soaksim has no metadata service"
)

// Hide returns the parent's environment, less whatever could let a controller into a real cloud or cluster.
// SDKs find dummy credentials in it, and no home directory in which to find others.
func Hide(parent []string) []string {
	// Of two entries with one name, the later counts.
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(parent), isSecret),
		[]string{"HOME=/nonexistent", "KUBECONFIG=" + os.DevNull},
		aws(), google(), azure(),
	)
}

func isSecret(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	return slices.ContainsFunc(secretPrefixes, func(p string) bool { return strings.HasPrefix(name, p) }) ||
		slices.ContainsFunc(secretWords, func(w string) bool { return strings.Contains(name, w) })
}

func aws() []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + dummy,
		"AWS_SECRET_ACCESS_KEY=" + dummy,
		"AWS_REGION=" + awsRegion,
		"AWS_DEFAULT_REGION=" + awsRegion,
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_EC2_METADATA_DISABLED=true",
	}
}

func google() []string {
	return []string{
		// The search for default credentials ends at this file, before it asks whether it is on Compute Engine.
		"GOOGLE_APPLICATION_CREDENTIALS=" + googleCredentialsFile(),
		"GOOGLE_CLOUD_PROJECT=" + dummy,
		// With this set, metadata.OnGCE says yes without looking. That is the lesser evil: without it, OnGCE dials
		// the real service by a transport of its own, and on a Google machine that service hands out real tokens.
		"GCE_METADATA_HOST=" + noHost,
	}
}

func azure() []string {
	return []string{
		// The default chain tries these first, and goes no further even if they are refused.
		"AZURE_TENANT_ID=" + dummyUUID,
		"AZURE_CLIENT_ID=" + dummyUUID,
		"AZURE_CLIENT_SECRET=" + dummy,
		"AZURE_SUBSCRIPTION_ID=" + dummyUUID,
		// This takes the command-line tools out of the chain. azidentity v1.10 would refuse the name of a single credential.
		"AZURE_TOKEN_CREDENTIALS=prod",
		// A managed identity asks here in place of the metadata service, if both are set.
		"IDENTITY_ENDPOINT=http://" + noHost,
		"IDENTITY_HEADER=" + dummy,
	}
}
