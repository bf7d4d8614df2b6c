package main

import (
	"slices"

	"github.com/s3hive/s3hive/internal/cli"
)

// page is the data of the templates. Its categories list each flag once, however many commands accept it.
type page struct {
	Version, Date string // set only for the man page
	Commands      []cli.Command
	Categories    []*flagCategory
}

// flagCategory contains the flags under one heading.
type flagCategory struct {
	Name   string
	Groups []*flagGroup
}

// flagGroup contains those flags of a category that are accepted by the same set of commands.
type flagGroup struct {
	Commands []string
	Flags    []cli.Flag
}

// newPage groups the flags of commands by category, and then by the commands that accept them.
// Categories, groups and flags are in the order of their first occurrence.
func newPage(commands []cli.Command) page {
	var flags []cli.Flag
	commandNamesByFlag := map[cli.Flag][]string{}
	for _, command := range commands {
		for _, flag := range command.Flags {
			if commandNamesByFlag[flag] == nil {
				flags = append(flags, flag)
			}
			commandNamesByFlag[flag] = append(commandNamesByFlag[flag], command.Name)
		}
	}
	p := page{Commands: commands}
	for _, flag := range flags {
		commandNames := commandNamesByFlag[flag]
		category := findOrAppend(&p.Categories, &flagCategory{Name: flag.Category}, func(c *flagCategory) bool {
			return c.Name == flag.Category
		})
		group := findOrAppend(&category.Groups, &flagGroup{Commands: commandNames}, func(g *flagGroup) bool {
			return slices.Equal(g.Commands, commandNames)
		})
		group.Flags = append(group.Flags, flag)
	}
	return p
}

// findOrAppend returns the first item that matches. If there is none, it appends newItem to items and returns it.
func findOrAppend[T any](items *[]T, newItem T, matches func(T) bool) T {
	if index := slices.IndexFunc(*items, matches); index >= 0 {
		return (*items)[index]
	}
	*items = append(*items, newItem)
	return newItem
}

// ListCategories returns the distinct categories of the command's flags, in the order of their first occurrence.
func (page) ListCategories(command cli.Command) []string {
	var names []string
	for _, flag := range command.Flags {
		if !slices.Contains(names, flag.Category) {
			names = append(names, flag.Category)
		}
	}
	return names
}
