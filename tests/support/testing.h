// What every test includes: cmocka, tolerant comparisons, a seeded generator and scratch files.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

// Unlike assert_float_equal, these fail on NaN and print the expression.
#define assert_near(actual, expected, tolerance)                                                                       \
    check_between(actual, (double)(expected) - (tolerance), (double)(expected) + (tolerance), #actual, __FILE__,       \
                  __LINE__)
#define assert_between(actual, low, high) check_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
// Fails with the library's last error.
#define assert_ok(call) check_ok(call, #call, __FILE__, __LINE__)

void check_between(double actual, double low, double high, const char *expression, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(bool ok, const char *expression, const char *file, int line);

uint32_t random_next(uint64_t *seed);
float random_between(uint64_t *seed, float low, float high);

// A path in a folder that is removed when the test ends. The text lasts as long.
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text);
// The path of the one entry of a kind in the cache at scratch_path(name), for the caller to free.
char *cache_entry(const char *name, const char *kind);

// Sets a locale with a decimal comma, which it compiles. Without the `locales` package it skips the test.
void use_german_locale(void);

// Oclgrind is about a thousand times slower than a device, so tests shrink their longest runs under it.
bool under_oclgrind(void);
