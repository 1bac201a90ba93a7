//go:build !linux

package main

// dropPrivileges has nothing to do where no package installs a service.
func dropPrivileges(string) error { return nil }
