# The documented calls of cuBLAS, cuBLASLt and cuRAND that may have no substitute. A program must find them all
# in order to start. Some of the combinations do not exist, which does no harm.

# Sets `result` to each word that takes one part from every list. Parts are set apart by spaces, and - is nothing.
function(combine result)
  set(words "cu")
  foreach(parts IN LISTS ARGN)
    separate_arguments(parts UNIX_COMMAND "${parts}")
    set(longer "")
    foreach(part IN LISTS parts)
      list(TRANSFORM words APPEND ${part} OUTPUT_VARIABLE some)
      list(APPEND longer ${some})
    endforeach()
    set(words ${longer})
  endforeach()
  list(TRANSFORM words REPLACE "-" "")
  set(${result} ${${result}} ${words} PARENT_SCOPE)
endfunction()

combine(refused blas "S D C Z" "rotg rotm rotmg gbmv sbmv hbmv spmv hpmv spr spr2 hpr hpr2 symv hemv syr syr2 her her2
        tbmv tbsv tpmv tpsv trmv trsv symm hemm syrk herk syr2k her2k trmm trsm" "- _v2 _v2_64")
combine(refused blas "S D C Z" "syrkx herkx trsmBatched gemmGroupedBatched" "- _64")
combine(refused blas "S D C Z" "getrfBatched getrsBatched getriBatched matinvBatched geqrfBatched gelsBatched tpttr trttp")
combine(refused blas "HSH HSS TSS TST" gemv "Batched StridedBatched" "- _64")
combine(refused blas "Asum Copy Swap Iamax Iamin Rotg Rotm Rotmg Cgemm3m Csyrk Csyrk3m Cherk Cherk3m GemmGroupedBatched" Ex "- _64")
combine(refused blas "Set Get" "EmulationStrategy EmulationSpecialValuesSupport FixedPointEmulationMantissaControl
        FixedPointEmulationMaxMantissaBitCount FixedPointEmulationMantissaBitOffset
        FixedPointEmulationMantissaBitCountPointer LoggerCallback")
combine(refused blasXt "S D C Z" "gemm symm hemm syrk herk syr2k her2k syrkx herkx spmm trmm trsm")
combine(refused blasXt "GetBlockDim GetNumBoards GetPinningMemMode MaxBoards SetCpuRatio SetCpuRoutine")
# The legacy interface of cublas.h.
combine(refused blas "S D C Z" "scal axpy copy swap rot dot dotu dotc nrm2 asum gemv ger geru gerc gemm")
combine(refused blas "Isamax Isamin Idamax Idamin Icamax Icamin Izamax Izamin Scnrm2 Dznrm2 Scasum Dzasum Csscal Zdscal
        Csrot Zdrot Alloc Free GetVersion SetKernelStream Uint8gemmBias Xerbla")
combine(refused blasLt "MatrixTransform MatrixTransformDescGetAttribute EmulationDescGetAttribute HeuristicsCacheGetCapacity")
combine(refused blasLtMatmulAlgo "GetIds Init CapGetAttribute ConfigSetAttribute ConfigGetAttribute")
combine(refused rand "GenerateLongLong GeneratePoisson GetDirectionVectors32 GetDirectionVectors64 GetScrambleConstants32
        GetScrambleConstants64 CreatePoissonDistribution DestroyDistribution")

# These only set something up for the calls above, or ask for logs, so they succeed and do nothing.
combine(ignored blas "Init Shutdown GetError LoggerConfigure")
combine(ignored blasXt "Create Destroy DeviceSelect SetBlockDim SetPinningMemMode")
combine(ignored blasLt "MatrixTransformDesc EmulationDesc" "Create Init_internal Destroy SetAttribute")
combine(ignored blasLt "HeuristicsCacheSetCapacity DisableCpuInstructionsSetMask")
combine(ignored blasLtLogger "SetCallback SetFile OpenFile SetLevel SetMask ForceDisable")
