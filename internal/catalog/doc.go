// Package catalog holds what the gateway knows of Odoo's apps and Odoo does not tell. It does no I/O.
//
// Each file app_NAME.go registers one [App]. To support another app, add such a file and change nothing else:
//
//	var _ = register(App{
//		Name: "fleet",
//		Preset: &Preset{
//			Key: "fleet", Name: "Fleet", Summary: "Vehicles and their services.",
//			OdooGroups: list("fleet.fleet_group_user"),
//			Models:     list("fleet.vehicle fleet.vehicle.log.services"),
//		},
//		Models: Models{
//			"fleet.vehicle": {ListFields: list("name license_plate driver_id state_id")},
//		},
//	})
//
// [Model] lists all that can be said of a model, and [For] looks it up. A model that no app names still works.
// An entry may name models and fields that only some versions of Odoo have.
//
// # What belongs here
//
// Code outside this package names no model of an app, and a test checks that. It may name the models of Odoo's
// framework, which are those of the modules base and mail: ir.*, res.* and mail.*. The gateway cannot sign a person
// in, read a chatter or attach a file without speaking to them. A fact about a framework model that could as well be
// true of another, such as its default fields or that it is secret, is in app_base.go or app_mail.go.
//
// Differences between versions of Odoo's API belong to package odoo.
package catalog
