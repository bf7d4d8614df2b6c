//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// A 32-byte load from suffixMasks+k is a mask that selects the last k bytes.
DATA suffixMasks<>+32(SB)/8, $-1
DATA suffixMasks<>+40(SB)/8, $-1
DATA suffixMasks<>+48(SB)/8, $-1
DATA suffixMasks<>+56(SB)/8, $-1
GLOBL suffixMasks<>(SB), RODATA|NOPTR, $64

// BROADCAST copies a 64-bit constant to every lane of y, whose lower half is x. It overwrites AX.
#define BROADCAST(value, x, y) \
	MOVQ         $value, AX; \
	VMOVQ        AX, x;      \
	VPBROADCASTQ x, y

// parseLongDoublesAVX2 has the same steps and results as parseLongDoublesGo.
// Registers: DI = words, SI = text, R8 = spans, R9 = cell index, R10 = formats, R11 = sign.
TEXT ·parseLongDoublesAVX2(SB), NOSPLIT, $0-80
	MOVQ words_base+0(FP), DI
	MOVQ text+24(FP), SI
	MOVQ spans_base+32(FP), R8
	MOVQ formats+56(FP), R10
	XORQ R9, R9
	BROADCAST(0x3030303030303030, X15, Y15) // '0' in every byte
	BROADCAST(0x7676767676767676, X14, Y14) // sets the high bit of a byte above 9
	BROADCAST(0x010a010a010a010a, X13, Y13) // weights 10, 1
	BROADCAST(0x0001006400010064, X12, Y12) // weights 100, 1
	BROADCAST(0x0001271000012710, X11, Y11) // weights 10000, 1
	BROADCAST(0x7fffffffffffffff, X10, Y10) // mask that clears the sign bit
	BROADCAST(0x7ff0000000000000, X9, Y9)   // mask of the exponent bits
	BROADCAST(0x3ca0000000000000, X8, Y8)   // 2^-53
	BROADCAST(0x3fe0000000000000, X7, Y7)   // 0.5
	BROADCAST(1, X6, Y6)

next:
	CMPQ    R9, spans_len+40(FP)
	JAE     done
	MOVL    Span_Offset(R8)(R9*8), AX
	MOVL    Span_lengthAndOrigin(R8)(R9*8), CX
	CMPL    CX, $const_untypedLimit
	JAE     done
	ANDL    $const_lengthMask, CX
	LEAQ    (AX)(CX*1), DX             // offset of the end of the cell
	XORL    R11, R11
	CMPB    (SI)(AX*1), $'-'
	SETEQ   R11                        // sign
	ADDQ    R11, AX
	SUBQ    R11, CX                    // length without the sign
	LEAQ    -const_minLongLength(CX), BX
	CMPQ    BX, $(const_maxLongLength-const_minLongLength+1)
	JAE     done
	CMPQ    DX, $const_vectorSize
	JBE     done

	// Y0 gets the 32 bytes that end with the cell, and Y1 the 32 bytes that end one byte earlier.
	// The separator must be the only byte of the cell that is not a digit.
	VPXOR     -32(SI)(DX*1), Y15, Y0
	VPXOR     -33(SI)(DX*1), Y15, Y1
	VPADDUSB  Y14, Y0, Y2
	VPMOVMSKB Y2, BX
	MOVL      CX, R12
	NEGL      R12
	SHRXL     R12, BX, BX
	TZCNTL    BX, R12                  // integerDigits
	BLSRL     BX, BX
	JNZ       done
	LEAL      -1(R12), BX
	CMPL      BX, $7
	JAE       done
	ADDQ      SI, AX
	MOVBLZX   (AX)(R12*1), BX
	CMPB      BX, separator+64(FP)
	JNE       done
	DECL      CX                       // number of digits
	MOVL      CX, R13
	SUBL      R12, R13                 // scale
	XORL      BX, BX
	CMPB      (AX), $'0'
	SETEQ     BX
	SUBL      BX, R12
	IMULL     R12, BX
	TESTL     BX, BX
	JNZ       done
	MOVL      numberFormats_scaleMasks(R10)(R12*4), BX
	BTL       R13, BX
	JCC       done

	// Shift the integer digits over the separator, and convert the digits to three numbers of eight digits each.
	LEAQ         suffixMasks<>(SB), AX
	VMOVDQU      (AX)(R13*1), Y2
	VPBLENDVB    Y2, Y0, Y1, Y0
	VPAND        (AX)(CX*1), Y0, Y0
	VPMADDUBSW   Y13, Y0, Y0
	VPMADDWD     Y12, Y0, Y0
	VPACKUSDW    Y0, Y0, Y0
	VPMADDWD     Y11, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPEXTRD      $1, X0, AX
	VMOVQ        X1, BX
	CMPL         AX, $(const_maxMantissa/10000000000000000)
	JAE          done
	IMUL3Q       $100000000, AX, AX
	MOVL         BX, CX
	ADDQ         CX, AX
	IMUL3Q       $100000000, AX, AX
	SHRQ         $32, BX
	ADDQ         BX, AX                // mantissa

	// This is value.Nearest, inlined.
	LEAQ         ·powersOfTen(SB), BX
	VMOVSD       (BX)(R13*8), X2       // 10^scale
	VMOVSD       (BX), X4
	VDIVSD       X2, X4, X4            // 1 / 10^scale
	VCVTSI2SDQ   AX, X6, X0            // the mantissa, rounded to a double
	VCVTTSD2SIQ  X0, BX
	SUBQ         BX, AX
	VCVTSI2SDQ   AX, X6, X1            // the error of that rounding
	VMULSD       X4, X0, X3            // quotient
	VMOVAPD      X0, X5
	VFNMADD231SD X2, X3, X5
	VADDSD       X1, X5, X5
	VFMADD231SD  X4, X5, X3
	VFNMADD231SD X2, X3, X0
	VADDSD       X1, X0, X0
	VPAND        X10, X0, X0           // absolute remainder
	VPSUBQ       X6, X3, X4
	VPAND        X9, X4, X4
	VMULSD       X8, X4, X4
	VMULSD       X2, X4, X4
	VMINSD       X7, X4, X4
	VUCOMISD     X4, X0
	JAE          done
	VMOVQ        X3, AX
	SHLQ         $63, R11
	ORQ          R11, AX
	MOVQ         AX, (DI)(R9*8)
	INCQ         R9
	JMP          next

done:
	VZEROUPPER
	MOVQ R9, ret+72(FP)
	RET
