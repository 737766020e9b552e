# The tests that only `scripts/test --all` runs. Each compiles CUB or rocPRIM for 10 seconds or more, and has a cheaper
# relative among the usual tests. A test that matches no pattern here is a usual one.
set(exhaustive
  # The versions between the installed CCCL and the newest.
  "Cccl/*/3_1" "Cccl/*/3_2" "Cccl/*/3_3" "Cccl/*/3_4"
  # On the oldest and the newest, the usual tests compile every kernel and see every adapter take its rows.
  "Cccl/ClassesOnEachCccl.*/2_8" "Cccl/ClassesOnEachCccl.*/3_5"
  "Cccl/NativeReductions.*/2_8"
  "Cccl/NativeSorts.*/2_8" "Cccl/NativeSorts.*/3_5"
  "Cccl/StockPolicies.*/2_8" "Cccl/StockPolicies.*/3_5"
  "Cccl/Selection.ExplicitHubs*/2_8"

  # Builds with further flags, architectures and versions.
  "Cccl/ExtendedLaunches.*" "Cccl/NativeSorts.LeaveACall*" "Cccl/NativeSorts.CompileInEach*"
  "Classes.ADebugBuild*" "Classes.AFatBinary*"
  "Cccl/NativeReductionBuilds.*" "NativeReductionBuild.*"
  "Cccl/NativeScansByKey.*" "Cccl/ScanByKeyBuilds.*" "Cccl/ScanByKeyTunerBuilds.*" "NativeScanByKeyBuild.*"
  "Cccl/NativeSelections.*" "Cccl/NativeSelectionBuilds.*" "NativeSelectionBuild.*"
  "Cccl/Repeatable.*/2_8" "Cccl/Repeatable.Every*/3_5" "RepeatableBuild.*" "RepeatableProgram.*"
  "NativeBuild.*" "NativeSortBuild.*" "NativeSortConsumer.*"
  "RealBuilds.AFatBinary*" "RealBuilds.AnUnknownCccl*" "RealBuilds.ATunedAndAStockObject*"
  "RealBuilds.CubAloneWrapped*" "RealBuilds.RelocatableDeviceCode*"
  "Switches.AnOldCcclOrDialect*"

  # The usual tests optimize every operation on the installed CCCL, without relocatable device code.
  "Cccl/OptimizedOnEachCccl.*" "OptimizedBuilds.*"

  # The machine code of a call's spellings, and every stand-in of a class.
  "Spellings.*" "Cccl/Panels.*"

  # The JIT's registers against nvcc's.
  "JitBuilds.*" "RealBuilds.TheJitKernelUses*"

  # Further runs of `verify` and `inspect`, and further programs with users' types.
  "Classes.VerifyExpects*" "ExtendedVerify.*"
  "Verify.ADirectorysName*" "Verify.AMissingArch*" "Verify.EveryShippedRow*"
  "InspectBuilds.TheOtherOperations*"
  "UserTypes.TheirNamesAreLeftFree*" "UserTypes.TheWorkedExample*"

  # The usual AMD tests compare the launches of scan and encode, and run `compile` and `verify`.
  "Rocprim/Commands.AnotherVersion*" "Rocprim/Commands.TuneEndsInARow*" "Rocprim/Launches.OfReduceByKey*")
list(JOIN exhaustive ":" exhaustive)
