package main

import (
	"fmt"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// dropPrivileges switches from root to the owner of the data folder.
// The service could not open a file that root made there.
func dropPrivileges(folder string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	info, err := os.Stat(folder)
	if err != nil {
		return fmt.Errorf("the service's data folder: %w; make it, and give it to the user odoo-mcpd", err)
	}
	owner := info.Sys().(*syscall.Stat_t)
	if err := syscall.Setgroups(groupsOf(int(owner.Uid))); err != nil {
		return err
	}
	if err := syscall.Setgid(int(owner.Gid)); err != nil {
		return err
	}
	return syscall.Setuid(int(owner.Uid))
}

// groupsOf lists a user's groups, one of which may open the TLS key. An unknown user has none.
func groupsOf(userID int) (groups []int) {
	account, err := user.LookupId(strconv.Itoa(userID))
	if err != nil {
		return nil
	}
	ids, _ := account.GroupIds() // fewer groups can only deny
	for _, id := range ids {
		if group, err := strconv.Atoi(id); err == nil {
			groups = append(groups, group)
		}
	}
	return groups
}
