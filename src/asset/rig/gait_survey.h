// Measures a gait that may travel in any direction, from the bones of its legs, and says whether two gaits mix.
#pragma once

#include "asset/rig/analysis.h"

enum { SURVEY_STEPS = 48 };

// Positions are from the middle of the hips, in the frame of their mean yaw.
typedef struct LegSample {
    vec3s knee, ankle;
    bool is_planted;
} LegSample;

// Angles are radians towards the character's left. It is all zeros for a missing clip, or a model with no legs.
typedef struct GaitSurvey {
    bool has_feet;
    float stride; // the distance of one cycle; 0 if it goes nowhere
    float angle, hips_yaw, chest_yaw, head_yaw;
    uint32_t cycles;  // that the clip holds. The rest takes it for one
    float mid_stance; // the left foot's, as a fraction of the clip
    float leg_length;
    LegSample legs[SURVEY_STEPS][2]; // a cycle from that mid-stance
} GaitSurvey;

void gait_survey(RigAnalysis *analysis, const RigClip *clip, GaitSurvey *survey);
// As gait_survey, once the role's clip has been trimmed to one cycle, unless the character file gives it times.
void gait_trim_to_cycle(RigAnalysis *analysis, RigRole role, GaitSurvey *survey);
void gait_survey_reverse(const GaitSurvey *forward, GaitSurvey *reversed);
// Whether a mix of the two would cross the legs or drag the feet, or there is no telling.
bool gait_surveys_clash(const GaitSurvey *a, const GaitSurvey *b);
