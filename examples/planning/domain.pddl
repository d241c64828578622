; A gardener waters dry plants with a can that holds one filling, and carries their fruit to the shed.

(define (domain garden)
  (:requirements :strips :typing :negative-preconditions :action-costs)
  (:types place plant)
  (:constants shed - place)
  (:predicates
    (path ?one ?other - place)
    (tap ?place - place)
    (grows ?plant - plant ?place - place)
    (at ?place - place)
    (can-full)
    (dry ?plant - plant)
    (carried ?plant - plant)
    (stored ?plant - plant))
  (:functions (total-cost) - number)

  (:action walk
    :parameters (?from ?to - place)
    :precondition (and (at ?from) (path ?from ?to))
    :effect (and (not (at ?from)) (at ?to) (increase (total-cost) 2)))

  (:action fill
    :parameters (?place - place)
    :precondition (and (at ?place) (tap ?place))
    :effect (and (can-full) (increase (total-cost) 1)))

  (:action water
    :parameters (?plant - plant ?place - place)
    :precondition (and (at ?place) (grows ?plant ?place) (can-full))
    :effect (and (not (dry ?plant)) (not (can-full)) (increase (total-cost) 1)))

  (:action pick
    :parameters (?plant - plant ?place - place)
    :precondition (and (at ?place) (grows ?plant ?place) (not (dry ?plant)))
    :effect (and (carried ?plant) (increase (total-cost) 1)))

  (:action store
    :parameters (?plant - plant)
    :precondition (and (at shed) (carried ?plant))
    :effect (and (stored ?plant) (not (carried ?plant)) (increase (total-cost) 1))))
