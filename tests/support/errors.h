#pragma once

#include <gmock/gmock.h>

#include "core/error.h"

// The expression throws an Error whose message holds the text.
#define EXPECT_ERROR(expression, text)       \
    EXPECT_THAT([&] { (void)(expression); }, \
                ::testing::ThrowsMessage<::nomads::Error>(::testing::HasSubstr(text)))
