// What a joint's motor, servo, brake and steering ask of each of its free rows.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"

typedef struct Motor {
    Real speed, force, brake;
    Mask is_servo; // its speed is then a maximum, or 0 for none
} Motor;

INLINE Motor motor_of(const JointLanes *joint, uint row) {
    Mask is_wheel = has(joint, IS_WHEEL), is_servo = has(joint, IS_SERVO), is_first = row == 0 ? -1 : 0;
    Motor motor = {(is_wheel | is_servo | is_first) ? SETTING(joint, motor_speed) : (Real)0,
                   SETTING(joint, motor_force), SETTING(joint, brake), is_servo};
    if (row != WHEEL_SPIN) {
        Real force = row == WHEEL_STEERING ? SETTING(joint, steering_force) : (Real)0;
        motor = (Motor){is_wheel ? SETTING(joint, steering_speed) : motor.speed, is_wheel ? force : motor.force,
                        is_wheel ? (Real)0 : motor.brake, is_wheel | is_servo};
    }
    return motor;
}

// How fast a servo may close a distance: no faster than it could stop from with half of its force, so it does not
// overshoot.
INLINE Real servo_speed(Motor motor, Real distance, Real inverse_mass) {
    Real speed = sqrt(motor.force) * sqrt(lane_max(inverse_mass, 0.0f) * distance);
    return motor.speed != 0 ? lane_min(speed, fabs(motor.speed)) : speed;
}

// The combined impulse of a motor and a brake. `to_stop` and `to_speed` are the impulses that would give a speed of 0
// and the motor's. Between those speeds the two oppose each other, and outside them they add.
INLINE Real motor_impulse(Motor motor, Real to_stop, Real to_speed, float substep) {
    Real opposed = (motor.force - motor.brake) * substep, limit = (motor.force + motor.brake) * substep;
    opposed =
        lane_clamp(to_speed < to_stop ? -opposed : opposed, lane_min(to_stop, to_speed), lane_max(to_stop, to_speed));
    return lane_clamp(opposed, -limit, limit);
}
