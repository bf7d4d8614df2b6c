//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// Both kernels implement the algorithm of findCellEndsGeneric, whose variable names are used here.
//
//   SI   the address of data             R10  quoteCarry
//   R9   len(data)                       R11  afterCellEnd
//   R8   the offset of the block         R12  afterClosingQuote
//   DI   the next free element of ends   R13  afterReturn
//   R15  summary                         X5   all ones

// INIT_STATE sets the registers above for the first block.
#define INIT_STATE \
	XORQ     R8, R8;   \
	XORQ     R10, R10; \
	MOVQ     $1, R11;  \
	XORQ     R12, R12; \
	XORQ     R13, R13; \
	VPCMPEQB X5, X5, X5

// CLASSIFY_BLOCK takes the masks of quotes in AX, delimiters in BX, newlines in CX and carriage returns in DX.
// It clears their bits past the end of data, and updates summary and R10 to R13. The carry-less multiplication by X5
// computes the prefix XOR of the quotes. It leaves the mask of cell ends in BX and their number in CX, and
// clobbers AX, DX, R14 and X4.
#define CLASSIFY_BLOCK \
	MOVQ       R9, R14;                          \
	SUBQ       R8, R14;                          \
	CMPQ       R14, $64;                         \
	JAE        fullBlock;                        \
	BZHIQ      R14, AX, AX;                      \
	BZHIQ      R14, BX, BX;                      \
	BZHIQ      R14, CX, CX;                      \
	BZHIQ      R14, DX, DX;                      \
fullBlock:                                           \
	ORQ        AX, Summary_HasQuote(R15);        \
	POPCNTQ    CX, R14;                          \
	ADDQ       R14, Summary_LineCount(R15);      \
	ORQ        CX, BX;                           \
	VMOVQ      AX, X4;                           \
	VPCLMULQDQ $0, X5, X4, X4;                   \
	VMOVQ      X4, R14;                          \
	XORQ       R10, R14;                         \
	MOVQ       R14, R10;                         \
	SARQ       $63, R10;                         \
	ANDNQ      BX, R14, BX;                      \
	ANDNQ      CX, R14, CX;                      \
	ANDNQ      DX, R14, DX;                      \
	LEAQ       (R13)(DX*2), R13;                 \
	ANDNQ      R13, CX, R13;                     \
	POPCNTQ    CX, CX;                           \
	ADDQ       CX, Summary_RowCount(R15);        \
	ANDNQ      AX, R14, CX;                      \
	ANDQ       AX, R14;                          \
	LEAQ       (R12)(CX*2), R12;                 \
	LEAQ       (R11)(BX*2), R11;                 \
	ORQ        R12, R11;                         \
	ANDNQ      R14, R11, R14;                    \
	ORQ        R13, R14;                         \
	MOVQ       DX, R13;                          \
	SHRQ       $63, R13;                         \
	ORQ        AX, DX;                           \
	ORQ        BX, DX;                           \
	ANDNQ      R12, DX, DX;                      \
	ORQ        DX, R14;                          \
	ORQ        R14, Summary_IsMalformed(R15);    \
	ANDQ       R12, AX;                          \
	ORQ        AX, Summary_HasEscapedQuote(R15); \
	MOVQ       BX, R11;                          \
	SHRQ       $63, R11;                         \
	MOVQ       CX, R12;                          \
	SHRQ       $63, R12;                         \
	POPCNTQ    BX, CX;                           \
	ADDQ       CX, Summary_CellCount(R15)

// MATCH_BYTE sets bit i of the register mask if byte i of the block in Y6 and Y7 equals the byte that fills target.
#define MATCH_BYTE(target, mask) \
	VPCMPEQB  Y6, target, Y8; \
	VPCMPEQB  Y7, target, Y9; \
	VPMOVMSKB Y8, mask;       \
	VPMOVMSKB Y9, R14;        \
	SHLQ      $32, R14;       \
	ORQ       R14, mask

// STORE_OFFSET clears the lowest set bit of BX, and stores its offset in data at the address DX+displacement.
#define STORE_OFFSET(displacement) \
	TZCNTQ BX, AX; \
	BLSRQ  BX, BX; \
	ADDL   R8, AX; \
	MOVL   AX, displacement(DX)

// func findCellEndsAVX2(data []byte, special SpecialBytes, ends []uint32, summary *Summary)
TEXT ·findCellEndsAVX2(SB), NOSPLIT, $0-64
	MOVQ         data_base+0(FP), SI
	MOVQ         data_len+8(FP), R9
	MOVQ         ends_base+32(FP), DI
	MOVQ         summary+56(FP), R15
	LEAQ         special+24(FP), AX
	VPBROADCASTB SpecialBytes_Quote(AX), Y0
	VPBROADCASTB SpecialBytes_Delimiter(AX), Y1
	VPBROADCASTB SpecialBytes_Newline(AX), Y2
	VPBROADCASTB SpecialBytes_CarriageReturn(AX), Y3
	INIT_STATE

blockLoop:
	VMOVDQU (SI)(R8*1), Y6
	VMOVDQU 32(SI)(R8*1), Y7
	MATCH_BYTE(Y0, AX)
	MATCH_BYTE(Y1, BX)
	MATCH_BYTE(Y2, CX)
	MATCH_BYTE(Y3, DX)
	CLASSIFY_BLOCK
	MOVQ    DI, DX
	LEAQ    (DI)(CX*4), DI

	// Store eight offsets at a time, even if fewer remain, which keeps the branch predictable.
storeLoop:
	STORE_OFFSET(0)
	STORE_OFFSET(4)
	STORE_OFFSET(8)
	STORE_OFFSET(12)
	STORE_OFFSET(16)
	STORE_OFFSET(20)
	STORE_OFFSET(24)
	STORE_OFFSET(28)
	ADDQ $32, DX
	CMPQ DX, DI
	JB   storeLoop

	ADDQ $64, R8
	CMPQ R8, R9
	JB   blockLoop
	VZEROUPPER
	RET

// byteIndexes holds the bytes 0 to 63. Compressing it by the mask of cell ends gives their indexes in the block.
DATA byteIndexes<>+0(SB)/8, $0x0706050403020100
DATA byteIndexes<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA byteIndexes<>+16(SB)/8, $0x1716151413121110
DATA byteIndexes<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA byteIndexes<>+32(SB)/8, $0x2726252423222120
DATA byteIndexes<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA byteIndexes<>+48(SB)/8, $0x3736353433323130
DATA byteIndexes<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL byteIndexes<>(SB), RODATA|NOPTR, $64

// STORE_16_OFFSETS adds the block offset in Z10 to the first 16 byte indexes in Z8, stores the sums at the address
// DI+displacement, and rotates those indexes out of X8.
#define STORE_16_OFFSETS(displacement) \
	VPMOVZXBD X8, Z9;               \
	VPADDD    Z10, Z9, Z9;          \
	VMOVDQU32 Z9, displacement(DI); \
	VALIGND   $4, Z8, Z8, Z8

// func findCellEndsAVX512(data []byte, special SpecialBytes, ends []uint32, summary *Summary)
TEXT ·findCellEndsAVX512(SB), NOSPLIT, $0-64
	MOVQ         data_base+0(FP), SI
	MOVQ         data_len+8(FP), R9
	MOVQ         ends_base+32(FP), DI
	MOVQ         summary+56(FP), R15
	LEAQ         special+24(FP), AX
	VPBROADCASTB SpecialBytes_Quote(AX), Z0
	VPBROADCASTB SpecialBytes_Delimiter(AX), Z1
	VPBROADCASTB SpecialBytes_Newline(AX), Z2
	VPBROADCASTB SpecialBytes_CarriageReturn(AX), Z3
	VMOVDQU8     byteIndexes<>(SB), Z7
	INIT_STATE

blockLoop:
	VMOVDQU8     (SI)(R8*1), Z6
	VPCMPEQB     Z6, Z0, K1
	VPCMPEQB     Z6, Z1, K2
	VPCMPEQB     Z6, Z2, K3
	VPCMPEQB     Z6, Z3, K4
	KMOVQ        K1, AX
	KMOVQ        K2, BX
	KMOVQ        K3, CX
	KMOVQ        K4, DX
	CLASSIFY_BLOCK
	KMOVQ        BX, K1
	VMOVDQA64    Z7, Z8
	VPCOMPRESSB  Z7, K1, Z8
	VPBROADCASTD R8, Z10
	STORE_16_OFFSETS(0)
	STORE_16_OFFSETS(64)
	CMPQ         CX, $32
	JBE          nextBlock
	STORE_16_OFFSETS(128)
	STORE_16_OFFSETS(192)

nextBlock:
	LEAQ (DI)(CX*4), DI
	ADDQ $64, R8
	CMPQ R8, R9
	JB   blockLoop
	VZEROUPPER
	RET
