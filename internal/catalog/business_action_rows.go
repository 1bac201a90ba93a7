package catalog

import "odoo-mcpd/internal/kit/locale"

// This file has the rows and the lists of names that several business actions show.

// linkRow shows a record, and leads to it.
func linkRow(name string, label locale.Code, model string, record Values, from ...Field) Row {
	return Row{
		Name: name, Label: locale.New(label), Value: record.name(),
		Record: Ref{model, record.id()}, From: from,
	}
}

// listedRow has one item on each line. Without items there is no row.
func listedRow(name string, label locale.Code, role Role, items []locale.Message) []Row {
	if items == nil {
		return nil
	}
	return []Row{{Name: name, Label: locale.New(label), Value: locale.Join("\n", items...), Role: role}}
}

// choices names some records with their ids, for a refusal that asks for one of them.
func choices(records []Values) locale.Message {
	var names []locale.Message
	for _, record := range records {
		names = append(names, locale.New("warehouse.choice", record.text("display_name"), record.id()))
	}
	return firstFew(names)
}

func firstFew(names []locale.Message) locale.Message {
	const most = 10
	if len(names) > most {
		return locale.New("warehouse.and_more", locale.Join(", ", names[:most]...), len(names)-most)
	}
	return locale.Join(", ", names...)
}
