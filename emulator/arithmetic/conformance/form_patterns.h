// The table from which list_forms expands the instruction forms. After a change, record the results again.
//
// (a/b/) stands for each of its alternatives. An operand is % followed by its type, where %d is the first type of the
// instruction, and %s the second, or else the first.
#pragma once

#include <string_view>

#include "emulator/arithmetic/conformance/forms.h"

namespace emulator::conformance {

struct FormPattern {
  std::string_view text;
  Tolerance tolerance = {};
};

inline constexpr FormPattern kFormPatterns[] = {
    // Moves and selections.
    {"mov.(pred/b16/u16/s16/b32/u32/s32/f32/b64/u64/s64/f64) %d, %d"},
    {"mov.b16 %d, {%b8, %b8}"},
    {"mov.b16 {%b8, %b8}, %d"},
    {"mov.b32 %d, {(%b16, %b16/%b8, %b8, %b8, %b8)}"},
    {"mov.b32 {(%b16, %b16/_, %b16/%b8, %b8, %b8, %b8)}, %d"},
    {"mov.b64 %d, {(%b32, %b32/%b16, %b16, %b16, %b16)}"},
    {"mov.b64 {(%b32, %b32/%b32, _/%b16, %b16, %b16, %b16)}, %d"},
    {"selp.(b16/u16/s16/b32/u32/s32/f32/b64/u64/s64/f64) %d, %d, %d, %pred"},
    {"slct.(s16/b32/f32/u64/f64).(s32/f32) %d, %d, %d, %s"},
    {"slct.ftz.(s16/f32/f64).f32 %d, %d, %d, %s"},
    {"prmt.b32(/.f4e/.b4e/.rc8/.ecl/.ecr/.rc16) %d, %d, %d, %d"},

    // Integer arithmetic.
    {"(add/sub/mul.lo/mul.hi/div/rem/min/max).(u16/s16/u32/s32/u64/s64) %d, %d, %d"},
    {"(mad.lo/mad.hi/sad).(u16/s16/u32/s32/u64/s64) %d, %d, %d, %d"},
    {"(abs/neg).(s16/s32/s64) %d, %d"},
    {"(add/sub).sat.s32 %d, %d, %d"},
    {"(add/min/max).(u16x2/s16x2) %d, %d, %d"},
    {"(min/max).relu.(s32/s16x2) %d, %d, %d"},
    {"mul.wide.(u16 %u32/s16 %s32/u32 %u64/s32 %s64), %d, %d"},
    {"mad.wide.(u16/s16) %b32, %d, %d, %b32"},
    {"mad.wide.(u32/s32) %b64, %d, %d, %b64"},
    {"mul24.(lo/hi).(u32/s32) %d, %d, %d"},
    {"mad24.(lo/hi).(u32/s32) %d, %d, %d, %d"},
    {"(mad/mad24).hi.sat.s32 %d, %d, %d, %d"},
    {"(dp4a/dp2a.lo/dp2a.hi).(u32/s32).(u32/s32) %b32, %d, %s, %b32"},
    {"(add.cc/addc/addc.cc/sub.cc/subc/subc.cc).(u32/s32/u64/s64) %d, %d, %d"},
    {"mad.(lo/hi).cc.(u32/s32/u64/s64) %d, %d, %d, %d"},
    {"madc.(lo/hi)(/.cc).(u32/s32/u64/s64) %d, %d, %d, %d"},

    // Logic, shifts and bit fields.
    {"(and/or/xor).(pred/b16/b32/b64) %d, %d, %d"},
    {"not.(pred/b16/b32/b64) %d, %d"},
    {"cnot.(b16/b32/b64) %d, %d"},
    {"lop3.b32 %d, %d, %d, %d, (0x1a/0x80/0x96/0xca/0xe8)"},
    {"lop3.(or/and).b32 %d|%pred, %d, %d, %d, 0x40, %pred"},
    {"shl.(b16/b32/b64) %d, %d, %u32"},
    {"shr.(b16/u16/s16/b32/u32/s32/b64/u64/s64) %d, %d, %u32"},
    {"shf.(l/r).(wrap/clamp).b32 %d, %d, %d, %u32"},
    {"(popc/clz).(b32/b64) %u32, %d"},
    {"bfind(/.shiftamt).(u32/s32/u64/s64) %u32, %d"},
    {"brev.(b32/b64) %d, %d"},
    {"fns.b32 %d, %d, %u32, %s32"},
    {"bfe.(u32/s32/u64/s64) %d, %d, %u32, %u32"},
    {"bfi.(b32/b64) %d, %d, %d, %u32, %u32"},
    {"bmsk.(wrap/clamp).b32 %d, %u32, %u32"},
    {"szext.(wrap/clamp).(u32/s32) %d, %d, %u32"},

    // Single and double precision.
    {"(add/sub/mul)(/.rn/.rz/.rm/.rp)(.f32/.ftz.f32/.sat.f32/.ftz.sat.f32/.f64) %d, %d, %d"},
    {"(fma/mad).(rn/rz/rm/rp)(.f32/.ftz.f32/.sat.f32/.ftz.sat.f32/.f64) %d, %d, %d, %d"},
    {"div.(rn/rz/rm/rp)(.f32/.ftz.f32/.f64) %d, %d, %d"},
    {"(rcp/sqrt).(rn/rz/rm/rp)(.f32/.ftz.f32/.f64) %d, %d"},
    {"(abs/neg)(.f32/.ftz.f32/.f64) %d, %d"},
    {"(min/max)(/.ftz)(/.NaN)(/.xorsign.abs).(f32/f16/f16x2) %d, %d, %d"},
    {"(min/max/copysign).f64 %d, %d, %d"},
    {"copysign.f32 %d, %d, %d"},
    {"testp.(finite/infinite/number/notanumber/normal/subnormal).(f32/f64) %pred, %d"},

    // Half precision.
    {"(add/sub/mul)(/.rn)(/.ftz)(/.sat).(f16/f16x2) %d, %d, %d"},
    {"(add/sub/mul)(/.rn).(bf16/bf16x2) %d, %d, %d"},
    {"fma.rn(/.ftz)(/.sat/.relu).(f16/f16x2) %d, %d, %d, %d"},
    {"fma.rn(/.relu).(bf16/bf16x2) %d, %d, %d, %d"},
    {"(abs/neg).(f16/f16x2/ftz.f16/ftz.f16x2/bf16/bf16x2) %d, %d"},
    {"(min/max)(/.NaN)(/.xorsign.abs).(bf16/bf16x2) %d, %d, %d"},

    // Approximations. Each tolerance is the error that the PTX manual permits, plus the emulator's rounding.
    {"div.(approx/full)(/.ftz).f32 %d, %d, %d", {0x1.4p-22, 0x1p-148}},
    {"(rcp/sqrt/rsqrt/ex2).approx(/.ftz).f32 %d, %d", {0x1.4p-22, 0x1p-148}},
    {"lg2.approx(/.ftz).f32 %d, %d", {0x1.4p-22, 0x1.4p-22}},
    {"(sin/cos).approx(/.ftz).f32 %d, %d", {0x1p-24, 0x1.6p-21}},
    {"tanh.approx.f32 %d, %d", {0x1p-11}},
    {"(rcp/rsqrt).approx.ftz.f64 %d, %d", {0x1p-19}},
    {"rsqrt.approx.f64 %d, %d", {0x1p-51}},
    {"(ex2/tanh).approx.(f16/f16x2) %d, %d", {0x1.8p-10, 0x1p-24}},
    {"(ex2.approx.ftz/tanh.approx).(bf16/bf16x2) %d, %d", {0x1.8p-7}},

    // Comparisons.
    {"setp.(eq/ne).(b16/b32/b64) %pred, %d, %d"},
    {"setp.(eq/ne/lt/le/gt/ge).(u16/s16/u32/s32/u64/s64) %pred, %d, %d"},
    {"setp.(lo/ls/hi/hs).(u16/u32/u64) %pred, %d, %d"},
    {"setp.(eq/ne/lt/le/gt/ge/equ/neu/ltu/leu/gtu/geu/num/nan).(f32/ftz.f32/f64/f16/bf16) %pred, %d, %d"},
    {"setp.(lt/ne).(s16/u32/s64/f32/f64/f16x2/ftz.f16x2/bf16x2) %pred|%pred, %d, %d"},
    {"setp.le.(and/or/xor).(s16/u32/s64/ftz.f32/f64/f16x2/bf16x2) %pred|%pred, %d, %d, %pred"},
    {"setp.ge.(and/or/xor).(s32/f32/ftz.f16/bf16) %pred, %d, %d, %pred"},
    {"set.(lt/ne).(u32/s32/f32/f16/bf16).(s16/u32/s64/f32/f64) %d, %s, %s"},
    {"set.geu.ftz.(u32/f32/f16).f32 %d, %s, %s"},
    {"set.(eq/gtu).(u16/s16/u32).(f16/bf16) %d, %s, %s"},
    {"set.(eq/gtu).(f16/bf16).f16 %d, %s, %s"},
    {"set.(eq/gtu).(f16x2.f16x2/ftz.f16x2.f16x2/u32.f16x2/s32.f16x2/bf16x2.bf16x2/u32.bf16x2) %d, %s, %s"},
    {"set.gt.(and/or/xor).(u32.s32/f32.f64/f16.f16/f16x2.f16x2/s32.bf16x2) %d, %s, %s, %pred"},

    // Conversions.
    {"cvt.(u8/s8/u16/s16/u32/s32/u64/s64).(u8/s8/u16/s16/u32/s32/u64/s64) %d, %s"},
    {"cvt.sat.(u8/s8/u16/s16/u32/s32).(u64/s64) %d, %s"},
    {"cvt.sat.(u8/s8/u16/s16).(u32/s32) %d, %s"},
    {"cvt.sat.(u8.s8/s8.u8/u8.s16/s16.u16/u32.s8/u32.s32/s32.u32/u64.s32/u64.s64/s64.u64) %d, %s"},
    {"cvt.(rn/rz/rm/rp).(f16/f32/f64).(u8/s8/u16/s16/u32/s32/u64/s64) %d, %s"},
    {"cvt.(rn/rz/rm/rp).bf16.(u16/s16/u32/s32/u64/s64) %d, %s"},
    {"cvt.rn.(sat.f16/sat.f32/ftz.f32/sat.f64).(s32/u64) %d, %s"},
    {"cvt.(rni/rzi/rmi/rpi).(u8/s8/u16/s16/u32/s32/u64/s64).(f16/f32/f64) %d, %s"},
    {"cvt.(rni/rzi/rmi/rpi).(u16/s16/u32/s32/u64/s64).bf16 %d, %s"},
    {"cvt.(rni/rzi/rmi/rpi).(ftz/sat).(s16/u32/s32/s64).f32 %d, %s"},
    {"cvt(/.rni/.rzi/.rmi/.rpi)(/.sat).(f16.f16/f32.f32/ftz.f32.f32/f64.f64) %d, %s"},
    {"cvt(/.rni/.rzi/.rmi/.rpi).bf16.bf16 %d, %s"},
    {"cvt(/.sat).(f32.f16/ftz.f32.f16/f64.f16/f64.f32/ftz.f64.f32) %d, %s"},
    {"cvt.(f32.bf16/ftz.f32.bf16/f64.bf16/f16.bf16/bf16.f16) %d, %s"},
    {"cvt.(rn/rz/rm/rp)(/.sat).(f16.f32/ftz.f16.f32/f16.f64/f32.f64/ftz.f32.f64) %d, %s"},
    {"cvt.(rn/rz/rm/rp).(bf16.f32/ftz.bf16.f32/bf16.f64/bf16.f16/f16.bf16) %d, %s"},
    {"cvt.(rn/rz)(.relu/.satfinite/.relu.satfinite).(f16/bf16).f32 %d, %s"},
    {"cvt.(rn/rz)(/.relu)(/.satfinite).(f16x2/bf16x2).f32 %d, %s, %s"},
    {"cvt.(rna/rna.satfinite/rn/rz/rn.relu/rz.relu).tf32.f32 %d, %s"},
    {"cvt.rn.satfinite(/.relu).(e4m3x2/e5m2x2).(f32 %d, %s, %s/f16x2 %d, %s)"},
    {"cvt.rn(/.relu).f16x2.(e4m3x2/e5m2x2) %d, %s"},
    {"cvt.pack.sat.(u16/s16).s32 %b32, %s32, %s32"},
    {"cvt.pack.sat.(u2/s2/u4/s4/u8/s8).s32.b32 %b32, %s32, %s32, %b32"},

    // Video instructions.
    {"(vadd/vsub/vabsdiff/vmin/vmax).(u32.u32.u32/u32.s32.u32) %d, %d, %d"},
    {"(vadd/vsub/vabsdiff/vmin/vmax).(s32.s32.s32/s32.u32.s32)(/.sat) %d, %d, %d"},
    {"(vadd/vabsdiff).(u32.u32.u32/s32.s32.s32/s32.s32.s32.sat).(add/min/max) %d, %d(.b1/.h1), %d.b2, %d"},
    {"(vshl/vshr).(u32.u32/s32.s32/u32.s32).u32.(clamp/wrap) %d, %d, %u32"},
    {"vshr.s32.s32.u32.sat.(clamp/wrap) %d, %d, %u32"},
    {"(vshl/vshr).u32.u32.u32.(clamp/wrap).add %d, %d(/.b1), %d, %d"},
    {"vmad.(u32.u32.u32/s32.u32.s32)(/.po) %d, %d, %d, %d"},
    {"vmad.s32.s32.s32(/.po)(/.sat)(/.shr7/.shr15) %d, %d, %d, %d"},
    {"vmad.s32.(u32.u32/s32.s32/s32.s32.sat) %d, (-%d.h1, %d.b0, %d/%d.b3, %d.h0, -%d)"},
    {"vset.(u32.u32/s32.s32/s32.u32).(eq/ne/lt/le/gt/ge) %d, %d, %d"},
    {"vset.s32.u32.lt.add %d, %d.h1, %d.b0, %d"},
    {"(vadd/vsub/vavrg/vabsdiff/vmin/vmax)(2/4).(u32.u32.u32/s32.s32.s32/u32.s32.u32)(/.sat/.add) %d, %d, %d, %d"},
    {"vset(2/4).(u32.u32/s32.s32).(eq/ne/lt/le/gt/ge)(/.add) %d, %d, %d, %d"},
    {"(vsub2.s32.s32.u32.sat/vabsdiff2.u32.u32.u32.add) %d(.h0/.h1), %d.h03, %d.h21, %d"},
    {"(vsub4.s32.s32.u32.sat/vabsdiff4.u32.u32.u32.add) %d(.b0/.b31/.b210), %d.b0527, %d.b6143, %d"},
};

}  // namespace emulator::conformance
