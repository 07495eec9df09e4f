/// @file
/// Makes a program of a table of instruction forms. It runs unchanged on a GPU and on the emulator:
///
///     program            prints the answers, one line for each form
///     program FILE       compares with the answers in FILE, and names what differs
///     program --all      prints every operand and result, for diff
#pragma once

#include <algorithm>
#include <fstream>
#include <map>

#include "answers.h"

/// On the host, collects the forms. On the device, picks the one to run.
struct Table {
  std::vector<Form>* forms;
  int rows_to_skip;
  Case* one;
  u64* cell;  ///< global memory of this thread's own
};

/// Each program defines this as a list of rows.
__host__ __device__ __forceinline__ void rows(Table& table);

// Each type's kind of operand, C++ type and register constraint.
#define TYPE_none(M) M(none, u32, "r")
#define TYPE_b16(M) M(b16, u16, "h")
#define TYPE_b32(M) M(b32, u32, "r")
#define TYPE_b64(M) M(b64, u64, "l")
#define TYPE_u8 TYPE_b16
#define TYPE_s8 TYPE_b16
#define TYPE_u16 TYPE_b16
#define TYPE_s16 TYPE_b16
#define TYPE_u32 TYPE_b32
#define TYPE_s32 TYPE_b32
#define TYPE_u64 TYPE_b64
#define TYPE_s64 TYPE_b64
#define TYPE_f16(M) M(f16, u16, "h")
#define TYPE_bf16(M) M(bf16, u16, "h")
#define TYPE_f16x2(M) M(f16x2, u32, "r")
#define TYPE_bf16x2(M) M(bf16x2, u32, "r")
#define TYPE_f32(M) M(f32, float, "f")
#define TYPE_f64(M) M(f64, double, "d")
#define TYPE_count(M) M(count, u32, "r")
#define TYPE_few(M) M(few, u32, "r")
#define TYPE_mask(M) M(mask, u32, "r")
#define TYPE_angle(M) M(angle, float, "f")
#define KIND(kind, type, constraint) Kind::kind
#define CPP(kind, type, constraint) type
#define REG(kind, type, constraint) constraint

/// A row: its statements set `r`, of type R, from `a`, `b`, `c` and `d`.
#ifdef __CUDA_ARCH__
#define ROW(name, ulps, absolute, R, A, B, C, D, ...)                                \
  if (table.rows_to_skip-- == 0) {                                                   \
    [[maybe_unused]] const auto a = low_part<TYPE_##A(CPP)>(table.one->operands[0]); \
    [[maybe_unused]] const auto b = low_part<TYPE_##B(CPP)>(table.one->operands[1]); \
    [[maybe_unused]] const auto c = low_part<TYPE_##C(CPP)>(table.one->operands[2]); \
    [[maybe_unused]] const auto d = low_part<TYPE_##D(CPP)>(table.one->operands[3]); \
    TYPE_##R(CPP) r = 0;                                                             \
    __VA_ARGS__;                                                                     \
    low_part<TYPE_##R(CPP)>(table.one->result) = r;                                  \
    return;                                                                          \
  }
#else
#define ROW(name, ulps, absolute, R, A, B, C, D, ...) \
  add_form(table, name, ulps, absolute, TYPE_##R(KIND), TYPE_##A(KIND), TYPE_##B(KIND), TYPE_##C(KIND), TYPE_##D(KIND));
#endif

/// PTX in which %0 is the result and %1 to %4 are the operands.
#define NEAR_PTX(name, ulps, absolute, text, R, A, B, C, D)                                            \
  ROW(name, ulps, absolute, R, A, B, C, D,                                                             \
      asm volatile(text : "=" TYPE_##R(REG)(r) : TYPE_##A(REG)(a), TYPE_##B(REG)(b), TYPE_##C(REG)(c), \
                   TYPE_##D(REG)(d)))
#define PTX(name, text, R, A, B, C, D) NEAR_PTX(name, 0, 0, text, R, A, B, C, D)
#define OP1(name, R, A) PTX(name, name " %0, %1;", R, A, none, none, none)
#define OP2(name, R, A, B) PTX(name, name " %0, %1, %2;", R, A, B, none, none)
#define OP3(name, R, A, B, C) PTX(name, name " %0, %1, %2, %3;", R, A, B, C, none)
/// The same, where the name ends in the one type of all the operands.
#define UNARY(name, T) OP1(name "." #T, T, T)
#define BINARY(name, T) OP2(name "." #T, T, T, T)
#define TERNARY(name, T) OP3(name "." #T, T, T, T, T)

/// Values go to and from memory at their own width. ptxas 13.0 miscompiles `set` and shared `atom.f16x2` when they meet
/// a conversion to or from 64 bits.
template <class T>
__device__ volatile T& low_part(u64& word) {
  return reinterpret_cast<volatile T&>(word);
}

inline void add_form(Table& table, const char* name, double ulps, double absolute, Kind result, Kind a, Kind b, Kind c,
                     Kind d) {
  table.forms->push_back({name, {ulps, absolute}, result, {a, b, c, d}, {}});
}

/// Each block is one warp.
__global__ void run_form(int row, Case* cases, u64* cells) {
  const int index = blockIdx.x * 32 + threadIdx.x;
  Table table{nullptr, row, cases + index, cells + index};
  rows(table);
}

inline std::vector<Form> run_forms() {
  std::vector<Form> forms;
  Table table{&forms};
  rows(table);
  Case* cases = nullptr;
  u64* cells = nullptr;
  cudaMalloc(&cases, CASES * sizeof(Case));
  cudaMalloc(&cells, CASES * sizeof(u64));
  for (std::size_t row = 0; row < forms.size(); ++row) {
    Form& form = forms[row];
    form.cases.resize(CASES);
    for (int slot = 0; slot < 4 && form.operands[slot] != Kind::none; ++slot) {
      for (int i = 0; i < CASES; ++i)
        form.cases[i].operands[slot] = operand(form.operands[slot], slot, i, form.operands[1] == Kind::none);
    }
    cudaMemcpy(cases, form.cases.data(), CASES * sizeof(Case), cudaMemcpyHostToDevice);
    run_form<<<CASES / 32, 32>>>(row, cases, cells);
    cudaMemcpy(form.cases.data(), cases, CASES * sizeof(Case), cudaMemcpyDeviceToHost);
    if (const cudaError_t error = cudaGetLastError()) {
      std::fprintf(stderr, "%s: %s\n", form.name.c_str(), cudaGetErrorString(error));
      std::exit(2);
    }
  }
  cudaFree(cases);
  cudaFree(cells);
  return forms;
}

inline int compare(const std::vector<Form>& forms, const char* path) {
  std::map<std::string, std::string> recorded;
  std::ifstream file(path);
  for (std::string name, answer; std::getline(file, name, '\t') && std::getline(file, answer);) recorded[name] = answer;
  int wrong = 0;
  for (const Form& form : forms) {
    const std::string why = recorded.count(form.name) ? difference(form, recorded[form.name]) : "  is not recorded\n";
    if (why.empty()) continue;
    std::printf("%s\n%s", form.name.c_str(), why.c_str());
    ++wrong;
  }
  std::printf("%d of %zu forms differ\n", wrong, forms.size());
  return wrong == 0 ? 0 : 1;
}

int main(int argc, char** argv) {
  const std::vector<Form> forms = run_forms();
  if (argc > 1 && argv[1] != std::string("--all")) return compare(forms, argv[1]);
  for (const Form& form : forms) {
    if (argc == 1) std::printf("%s\t%s\n", form.name.c_str(), answer_of(form).c_str());
    for (int i = 0; argc > 1 && i < CASES; ++i) std::printf("%s\t%s\n", form.name.c_str(), describe(form, i).c_str());
  }
}
