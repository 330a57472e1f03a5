package main

import (
	"github.com/vmware/govmomi/object"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vim25/types"
)

type guestAddress struct{ UUID, Address string }

// reportAddress plays VMware Tools, which tells vCenter the address that the guest has taken.
func (v *vcenter) reportAddress(guest guestAddress) bool {
	for _, machine := range v.machines() {
		if machine.Config.Uuid == guest.UUID {
			v.simulator.Map.AtomicUpdate(v.simulator, machine, []types.PropertyChange{
				{Name: "guest.ipAddress", Val: guest.Address},
				{Name: "guest.toolsRunningStatus", Val: string(types.VirtualMachineToolsRunningStatusGuestToolsRunning)},
			})
		}
	}
	return true
}

type newMachine struct {
	Inventory inventory
	Name      string
	DiskGiB   int64
}

// createMachine makes a running machine whose second disk is its own, as the vSphere Client would.
func (v *vcenter) createMachine(wanted newMachine) bool {
	machine := v.createBareMachine(wanted.Inventory, v.folder("by-hand"), wanted.Name, templateGiB, wanted.DiskGiB)
	wait(machine.PowerOn(background))
	return true
}

// deleteMachine deletes the machine at an inventory path, and keeps its data disks.
func (v *vcenter) deleteMachine(inventoryPath string) bool {
	finder, _ := v.datacenter()
	machine := must(finder.VirtualMachine(background, inventoryPath))
	wait(machine.PowerOff(background))
	for _, disk := range disksOf(v.simulator.Map.Get(machine.Reference()).(*simulator.VirtualMachine))[1:] {
		check(machine.RemoveDevice(background, true, disk))
	}
	wait(machine.Destroy(background))
	return true
}

// machines leaves out the templates.
func (v *vcenter) machines() []*simulator.VirtualMachine {
	var machines []*simulator.VirtualMachine
	for _, entity := range v.simulator.Map.All("VirtualMachine") {
		if machine := entity.(*simulator.VirtualMachine); !machine.Config.Template {
			machines = append(machines, machine)
		}
	}
	return machines
}

func extraConfigOf(machine *simulator.VirtualMachine) map[string]string {
	return object.OptionValueList(machine.Config.ExtraConfig).StringMap()
}
