// What a joint's motor, servo, brake and steering ask of each of its free rows.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"

typedef struct Motor {
    float speed, force, brake;
    bool is_servo; // its speed is then a maximum, or 0 for none
} Motor;

INLINE Motor motor_of(const global Joint *joint, uint row) {
    const global JointSettings *settings = &joint->settings;
    bool is_wheel = joint->kind == JOINT_WHEEL;
    if (is_wheel && row != WHEEL_SPIN) {
        return (Motor){settings->steering_speed, row == WHEEL_STEERING ? settings->steering_force : 0, 0, true};
    }
    float speed = is_wheel || row == 0 || settings->is_servo ? settings->motor_speed : 0;
    return (Motor){speed, settings->motor_force, settings->brake, settings->is_servo};
}

// How fast a servo closes a distance: no faster than it could stop from with half of its force, so it does not
// overshoot.
INLINE float servo_speed(Motor motor, float distance, float inverse_mass, float substep) {
    float speed = min(0.5f * distance / substep, sqrt(motor.force) * sqrt(inverse_mass * distance));
    return motor.speed != 0 ? min(speed, fabs(motor.speed)) : speed;
}

// The combined impulse of a motor and a brake. `to_stop` and `to_speed` are the impulses that would give a speed of 0
// and the motor's. Between those speeds the two oppose each other, and outside them they add.
INLINE float motor_impulse(Motor motor, float to_stop, float to_speed, float substep) {
    float opposed = sign_of(to_speed - to_stop) * (motor.force - motor.brake) * substep;
    float most = (motor.force + motor.brake) * substep;
    return clamp(clamp(opposed, min(to_stop, to_speed), max(to_stop, to_speed)), -most, most);
}
