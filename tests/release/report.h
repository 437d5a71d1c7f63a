// Describes the fixtures as lines of text, through the released API alone.
// The release wrote its reports to data/*.txt, and later builds must give the same lines.
#pragma once

#include "keel/keel.h"

// Receives a line, and how far each number in it with a decimal point may be from the release's.
typedef void ReportFn(const char *line, double tolerance);

// Paths are relative to the data folder, which must be the working directory. A failed call aborts the program.
void report_scene(const char *scene, ReportFn *report);
void report_save(const char *save, ReportFn *report);
void report_recording(const char *recording, const char *scene, ReportFn *report);

#define REQUIRE(call) require((call) != 0, #call)
void require(bool ok, const char *call);
void step_world(keel_world *world, int ticks);
