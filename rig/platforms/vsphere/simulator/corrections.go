package main

import (
	"fmt"
	"path"
	"slices"

	"github.com/google/uuid"
	"github.com/vmware/govmomi/object"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vim25/methods"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/soap"
	"github.com/vmware/govmomi/vim25/types"
	"github.com/vmware/govmomi/vmdk"
)

// correct brings what a task left behind into line with what vCenter would report.
func (v *vcenter) correct(task *simulator.Task) {
	subject := *task.Info.Entity
	switch result := task.Info.Result.(type) {
	case types.ManagedObjectReference:
		subject = result
	case types.HostDatastoreBrowserSearchResults:
		v.addCapacities(result)
	case string:
		if task.Info.Name == "CreateVirtualDisk" {
			delete(v.diskUUIDs, result)
		}
	}
	if machine, isMachine := v.simulator.Map.Get(subject).(*simulator.VirtualMachine); isMachine {
		v.correctMachine(machine)
	} else if task.Info.Name == "Destroy" {
		v.dropFromRules(subject)
	}
}

func (v *vcenter) correctMachine(machine *simulator.VirtualMachine) {
	machine.Config.SwapPlacement = string(types.VirtualMachineConfigInfoSwapPlacementTypeInherit)
	// The simulator derives the UUID from the name, so a rebuilt machine would pass for the old one.
	if !v.identified[machine.Self.Value] {
		v.identified[machine.Self.Value] = true
		setUUID(machine, uuid.NewString())
	}
	for index, disk := range disksOf(machine) {
		backing := backingOf(disk)
		disk.DeviceInfo.GetDescription().Label = fmt.Sprintf("Hard disk %d", index+1)
		backing.Uuid = v.diskUUID(backing.FileName)

		// An attached disk has the size of its file, and growing the device grows the file.
		descriptor, file := v.descriptor(backing.FileName)
		disk.CapacityInBytes = max(disk.CapacityInBytes, descriptor.Capacity())
		disk.CapacityInKB = disk.CapacityInBytes / 1024
		descriptor.Extent[0].Size = disk.CapacityInBytes / vmdk.SectorSize
		v.simulator.Map.FileManager().SaveDiskDescriptor(v.simulator, descriptor, file)
	}
}

func setUUID(machine *simulator.VirtualMachine, id string) {
	machine.Config.Uuid, machine.Summary.Config.Uuid = id, id
}

func (v *vcenter) addCapacities(results types.HostDatastoreBrowserSearchResults) {
	for _, file := range results.File {
		if disk, isDisk := file.(*types.VmDiskFileInfo); isDisk {
			descriptor, _ := v.descriptor(path.Join(results.FolderPath, disk.Path))
			disk.CapacityKb = descriptor.Capacity() / 1024
		}
	}
}

func (v *vcenter) dropFromRules(deleted types.ManagedObjectReference) {
	for _, rule := range v.antiAffinityRules() {
		simulator.RemoveReference(&rule.Vm, deleted)
	}
}

// intercept sees each call before the simulator does.
func (v *vcenter) intercept(ctx *simulator.Context, method *simulator.Method) (mo.Reference, types.BaseMethodFault) {
	switch request := method.Body.(type) {
	case *types.ExtendVirtualDisk_Task:
		return nil, v.lockOn(request.Name)
	case *types.DeleteVirtualDisk_Task:
		return nil, v.lockOn(request.Name)
	case *types.WaitForUpdatesEx:
		if request.Version == "" {
			forgetReported(ctx, ctx.Session.Get(request.This).(*simulator.PropertyCollector))
		}
	case *types.CloneVM_Task:
		// The simulator marks what it deploys from a library as a template too.
		request.Spec.Template = v.simulator.Map.Get(request.Folder).(mo.Entity).Entity().Name == libraryFolder
	case *types.UpgradeVM_Task:
		if machine := v.simulator.Map.Get(request.This).(*simulator.VirtualMachine); machine.Config.Version == request.Version {
			method.This = v.simulator.Map.Put(&upToDate{}).Reference()
		}
	case *types.Destroy_Task:
		if machine, isMachine := v.simulator.Map.Get(request.This).(*simulator.VirtualMachine); isMachine {
			// The simulator deletes this directory whole. vCenter leaves the disks in it that were detached.
			machine.Config.Files.LogDirectory = machine.Config.Files.VmPathName
		}
	}
	return nil, nil
}

// forgetReported makes a first wait report everything, as vCenter's does. The provider waits for all its tasks on one
// collector, and the simulator tells of a task's end only once, often to a wait for another. The right one then hangs.
func forgetReported(ctx *simulator.Context, collector *simulator.PropertyCollector) {
	for _, reference := range slices.Clone(collector.Filter) {
		filter := ctx.Session.Get(reference).(*simulator.PropertyFilter)
		made := collector.CreateFilter(ctx, &types.CreateFilter{Spec: filter.Spec, PartialUpdates: filter.PartialUpdates})
		fresh := ctx.Session.Get(made.(*methods.CreateFilterBody).Res.Returnval).(*simulator.PropertyFilter)
		*filter = *fresh
		filter.Self = reference
		fresh.DestroyPropertyFilter(ctx, &types.DestroyPropertyFilter{This: fresh.Self})
	}
}

// upToDate takes an upgrade to the hardware version that a machine already has. The provider asks for one after every
// change, because the simulator's environment browser does not tell it the machine's version.
type upToDate struct{ mo.ExtensibleManagedObject }

func (machine *upToDate) UpgradeVMTask(ctx *simulator.Context, _ *types.UpgradeVM_Task) soap.HasFault {
	task := simulator.CreateTask(machine, "upgradeVm", func(*simulator.Task) (types.AnyType, types.BaseMethodFault) {
		return nil, nil
	})
	return &methods.UpgradeVM_TaskBody{Res: &types.UpgradeVM_TaskResponse{Returnval: task.Run(ctx)}}
}

// lockOn plays the lock that a running machine holds on the files of its disks.
func (v *vcenter) lockOn(file string) types.BaseMethodFault {
	for _, machine := range v.machines() {
		usesFile := slices.ContainsFunc(disksOf(machine), func(disk *types.VirtualDisk) bool {
			return backingOf(disk).FileName == file
		})
		if usesFile && isRunning(machine) {
			return &types.FileLocked{FileFault: types.FileFault{File: file}}
		}
	}
	return nil
}

func (v *vcenter) diskUUID(file string) string {
	if v.diskUUIDs[file] == "" {
		v.diskUUIDs[file] = "6000C29" + uuid.NewString()[7:]
	}
	return v.diskUUIDs[file]
}

// descriptor reads a disk's descriptor, given its datastore path, and also returns where it lies on this machine.
func (v *vcenter) descriptor(file string) (*vmdk.Descriptor, string) {
	datacenter := v.simulator.Map.Any("Datacenter").Reference()
	descriptor, local, fault := v.simulator.Map.FileManager().DiskDescriptor(v.simulator, &datacenter, file)
	if fault != nil {
		panic(fmt.Errorf("%s: %T", file, fault))
	}
	return descriptor, local
}

func disksOf(machine *simulator.VirtualMachine) []*types.VirtualDisk {
	var disks []*types.VirtualDisk
	for _, device := range object.VirtualDeviceList(machine.Config.Hardware.Device).SelectByType(&types.VirtualDisk{}) {
		disks = append(disks, device.(*types.VirtualDisk))
	}
	slices.SortFunc(disks, func(a, b *types.VirtualDisk) int { return int(*a.UnitNumber - *b.UnitNumber) })
	return disks
}

func backingOf(disk *types.VirtualDisk) *types.VirtualDiskFlatVer2BackingInfo {
	return disk.Backing.(*types.VirtualDiskFlatVer2BackingInfo)
}

func isRunning(machine *simulator.VirtualMachine) bool {
	return machine.Runtime.PowerState == types.VirtualMachinePowerStatePoweredOn
}
