package main

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vapi/library"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/types"
)

type listedDisk struct {
	File    string `json:"file"`
	UUID    string `json:"uuid"`
	SizeGiB int64  `json:"sizeGiB"`
}

type listedMachine struct {
	Path        string            `json:"path"`
	Name        string            `json:"name"`
	UUID        string            `json:"uuid"`
	Running     bool              `json:"running"`
	Address     string            `json:"address"`
	ExtraConfig map[string]string `json:"extraConfig"`
	DataDisks   []listedDisk      `json:"dataDisks"`
}

type listing struct {
	Machines      []listedMachine `json:"machines"`
	DetachedDisks []listedDisk    `json:"detachedDisks"`
	// Folders, rules and libraries that the rig did not provide, as "kind name".
	Others []string `json:"others"`
}

type listOptions struct{ MachinesOnly bool }

func (v *vcenter) list(options listOptions) listing {
	all := listing{Machines: []listedMachine{}, DetachedDisks: []listedDisk{}, Others: []string{}}
	for _, machine := range v.machines() {
		dataDisks := []listedDisk{}
		for index, disk := range disksOf(machine) {
			if index > 0 {
				dataDisks = append(dataDisks, listedDisk{backingOf(disk).FileName, backingOf(disk).Uuid, disk.CapacityInBytes >> 30})
			}
		}
		all.Machines = append(all.Machines, listedMachine{
			Path:        v.inventoryPath(machine),
			Name:        machine.Name,
			UUID:        machine.Config.Uuid,
			Running:     isRunning(machine),
			Address:     machine.Guest.IpAddress,
			ExtraConfig: extraConfigOf(machine),
			DataDisks:   dataDisks,
		})
	}
	slices.SortFunc(all.Machines, func(a, b listedMachine) int { return strings.Compare(a.Name, b.Name) })
	if !options.MachinesOnly {
		all.DetachedDisks = append(all.DetachedDisks, v.detachedDisks()...)
		all.Others = append(all.Others, v.others()...)
	}
	return all
}

func (v *vcenter) detachedDisks() (detached []listedDisk) {
	attached := map[string]bool{}
	for _, entity := range v.simulator.Map.All("VirtualMachine") {
		for _, disk := range disksOf(entity.(*simulator.VirtualMachine)) {
			attached[backingOf(disk).FileName] = true
		}
	}
	for _, entity := range v.simulator.Map.All("Datastore") {
		datastore := entity.(*simulator.Datastore)
		for _, local := range must(filepath.Glob(filepath.Join(datastore.Summary.Url, "*", "*.vmdk"))) {
			file := "[" + datastore.Name + "] " + must(filepath.Rel(datastore.Summary.Url, local))
			if !attached[file] && !strings.HasSuffix(file, "-flat.vmdk") {
				descriptor, _ := v.descriptor(file)
				detached = append(detached, listedDisk{file, v.diskUUID(file), descriptor.Capacity() >> 30})
			}
		}
	}
	return detached
}

func (v *vcenter) others() (others []string) {
	for _, folder := range v.simulator.Map.All("Folder") {
		parent := folder.Entity().Parent
		if parent != nil && parent.Type == "Folder" && !v.provided["folder "+folder.Reference().Value] {
			others = append(others, "folder "+folder.Entity().Name)
		}
	}
	for _, rule := range v.antiAffinityRules() {
		others = append(others, "rule "+rule.Name)
	}
	for _, found := range must(library.NewManager(v.rest).GetLibraries(background)) {
		if !v.provided["library "+found.Name] {
			others = append(others, "library "+found.Name)
		}
	}
	return others
}

func (v *vcenter) antiAffinityRules() (rules []*types.ClusterAntiAffinityRuleSpec) {
	for _, cluster := range v.simulator.Map.All("ClusterComputeResource") {
		for _, rule := range cluster.(*simulator.ClusterComputeResource).ConfigurationEx.(*types.ClusterConfigInfoEx).Rule {
			rules = append(rules, rule.(*types.ClusterAntiAffinityRuleSpec))
		}
	}
	return rules
}

func (v *vcenter) inventoryPath(entity mo.Entity) string {
	parent := entity.Entity().Parent
	if parent == nil {
		return "/"
	}
	return path.Join(v.inventoryPath(v.simulator.Map.Get(*parent).(mo.Entity)), entity.Entity().Name)
}
