// Package sdks holds only tests. Each runs a cloud's own Go client against a description of that cloud, in virtual time.
package sdks
