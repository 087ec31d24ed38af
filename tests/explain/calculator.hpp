// A pocket calculator for the board's printed text. It knows nothing of the trees that made that text.
#pragma once

#include "core/math.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace carom {

using Figures = std::vector<double>;  // one, three or nine

class Calculator {
public:
    static Figures evaluate(const std::string& text) {
        Calculator calculator(text);
        Figures value = calculator.sum();
        if (calculator.at_ != text.size()) throw std::runtime_error("cannot read: " + text);
        return value;
    }

private:
    explicit Calculator(std::string text) : text_(std::move(text)) {}

    bool sees(const std::string& token) {
        while (at_ < text_.size() && text_[at_] == ' ') ++at_;
        return text_.compare(at_, token.size(), token) == 0;
    }

    bool takes(const std::string& token) {
        if (!sees(token)) return false;
        at_ += token.size();
        return true;
    }

    static Vec3 vec(const Figures& v) { return {v.at(0), v.at(1), v.at(2)}; }
    static Figures figures(const Vec3& v) { return {v.x, v.y, v.z}; }

    static Figures scaled(Figures value, double factor) {
        for (double& x : value) x *= factor;
        return value;
    }

    static Figures times(const Figures& a, const Figures& b) {
        if (a.size() == 1) return scaled(b, a[0]);
        if (b.size() == 1) return scaled(a, b[0]);
        if (a.size() == 3) return figures(glm::cross(vec(a), vec(b)));
        return figures(vec(b) * Mat3(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]));
    }

    Figures sum() {
        Figures total = takes("-") ? scaled(product(), -1) : product();
        while (sees("+") || sees("-")) {
            const double sign = text_[at_++] == '+' ? 1 : -1;
            const Figures term = product();
            for (std::size_t i = 0; i < total.size(); ++i) total[i] += sign * term.at(i);
        }
        return total;
    }

    Figures product() {
        for (Figures value = power();;) {
            if (takes("×") || sees("(")) {
                value = times(value, power());
            } else if (takes("·")) {
                value = {glm::dot(vec(value), vec(power()))};
            } else if (takes("/")) {
                value = scaled(value, 1 / power().at(0));
            } else {
                return value;
            }
        }
    }

    Figures power() {
        const Figures base = primary();
        return takes("²") ? times(base, base) : base;
    }

    Figures primary() {
        if (takes("√")) return {std::sqrt(primary().at(0))};
        if (takes("|")) {
            const Figures inside = sum();
            takes("|");
            return {inside.size() == 1 ? std::abs(inside[0]) : glm::length(vec(inside))};
        }
        if (takes("(") || takes("[")) {
            Figures list = sum();
            while (takes(",") || takes(";")) list.push_back(sum().at(0));
            if (!takes(")") && !takes("]")) throw std::runtime_error("a bracket is not closed: " + text_);
            return list;
        }
        std::size_t used = 0;
        const double number = std::stod(text_.substr(at_), &used);
        at_ += used;
        return {number};
    }

    std::string text_;
    std::size_t at_ = 0;
};

}  // namespace carom
