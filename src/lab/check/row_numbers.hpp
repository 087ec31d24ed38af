// The numbers in a log's row, each with how far it may be off. Whatever is malformed throws InputError.
#pragma once

#include "check/log_fields.hpp"
#include "check/log_precision.hpp"

namespace carom {

inline constexpr double largest_logged = 1e30;

template <typename Value>
struct Uncertain {
    Value value{};
    Value spread{};
};

class RowNumbers {
public:
    // After a record that made a NaN, later ones may start from it.
    RowNumbers(const LogRow& row, bool follows_nan);

    void require(int owner, LogField field, const std::string& advice = {}) const;
    double spread_of(const LogCells& cells, LogField field, double value) const;
    double arithmetic() const;  // the relative error to allow the engine's own sums

    Uncertain<double> number(int owner, LogField field, int part = 0, bool may_be_endless = false);
    Uncertain<double> scalar(int owner, LogField field, double lowest, double highest);
    Uncertain<Vec3> parts(int owner, LogField field, std::initializer_list<int> which, bool may_be_endless = false);
    Uncertain<Vec3> vector(int owner, LogField field);
    Uncertain<Vec3> spin(int body, LogField field);
    std::optional<int> lone_part(int owner, LogField field) const;
    bool flag(int owner, LogField field, bool otherwise) const;

    bool is_flat = false;    // vectors may have two numbers
    bool is_spoilt = false;  // an input was NaN

private:
    const LogRow& row_;
    bool follows_nan_;
    WrittenDigits inputs_;
    WrittenDigits results_;
    WrittenDigits all_;
};

}  // namespace carom
