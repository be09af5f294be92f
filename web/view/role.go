package view

import "context"

// Role is what the reader of a page is to the class.
type Role struct {
	InClass    bool // the server teaches a class
	Instructor bool
	Cluster    string // the address of the Spark cluster that the reader may use, or ""
}

type roleKey struct{}

// WithRole makes a context in which to draw pages for a role.
func WithRole(ctx context.Context, role Role) context.Context {
	return context.WithValue(ctx, roleKey{}, role)
}

// RoleOf is the role that a page is drawn for.
func RoleOf(ctx context.Context) Role {
	role, _ := ctx.Value(roleKey{}).(Role)
	return role
}
