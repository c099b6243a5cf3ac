// Package sdktest holds the tests that load the real cloud SDKs in a worker's environment.
//
// It is a module of its own, because the root module may require no SDK. Every request goes to a mock in
// memory, so no test reaches a socket, even when it fails.
package sdktest
