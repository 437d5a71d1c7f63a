#include "compute/signature.h"

#include "compute/device_internal.h"

#include <ctype.h>

void signature_read(Device *device, cl_kernel kernel, Signature *signature) {
    device_check(device, clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, KERNEL_NAME_SIZE, signature->name, NULL),
                 "clGetKernelInfo");
    device_check(device, clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &signature->count, NULL),
                 "clGetKernelInfo");
    signature->has_details = signature->count <= MAX_PARAMETERS;
    for (uint32_t i = 0; signature->has_details && i < signature->count; i++) {
        char type[KERNEL_NAME_SIZE] = "", *name = signature->parameters[i].name;
        signature->has_details =
            clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, KERNEL_NAME_SIZE, name, NULL) == CL_SUCCESS &&
            clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL) == CL_SUCCESS;
        signature->parameters[i].type = strchr(type, '*')            ? ARGUMENT_BUFFER
                                        : strcmp(type, "float") == 0 ? ARGUMENT_FLOAT
                                                                     : ARGUMENT_INTEGER;
    }
}

static bool is_identifier_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool holds_identifier(const char *expression, const char *name) {
    for (const char *at = expression; (at = strstr(at, name)); at++) {
        if ((at == expression || !is_identifier_character(at[-1])) && !is_identifier_character(at[strlen(name)])) {
            return true;
        }
    }
    return false;
}

bool signature_check(Signature *signature, const KernelArgument *arguments, uint32_t count) {
    static const char *const types[] = {
        [ARGUMENT_BUFFER] = "a buffer", [ARGUMENT_INTEGER] = "an integer", [ARGUMENT_FLOAT] = "a float"};
    if (count != signature->count) {
        return FAIL("the kernel %s takes %u arguments, but was launched with %u", signature->name, signature->count,
                    count);
    }
    for (uint32_t i = 0; signature->has_details && i < count; i++) {
        const char *name = signature->parameters[i].name;
        ArgumentType type = signature->parameters[i].type;
        const char *expression = arguments[i].expression, **accepted = &signature->parameters[i].accepted;
        if (arguments[i].type != type || (expression != *accepted && !holds_identifier(expression, name))) {
            return FAIL("argument %u of the kernel %s must be %s named %s, but is %s: %s", i + 1, signature->name,
                        types[type], name, types[arguments[i].type], expression);
        }
        *accepted = expression;
    }
    return true;
}
