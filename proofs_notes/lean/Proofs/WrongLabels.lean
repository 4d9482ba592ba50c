import Proofs.Vectors
/-! The value of the game with wrong labels, one round at a time. -/
open List

variable {H X : Type} {h : H → X → Bool} {coins : Bool} {V : List (H × Nat)} {cap : Rat}

/-- The loss of predicting 1 with chance `p`, if the label is `y`. -/
def cost (p : Rat) (y : Bool) : Rat := if y then 1 - p else p

/-- A member stays with one wrong label fewer if the label is wrong for it. -/
theorem mem_told {g left x y} :
    (g, left) ∈ told h V x y ↔ (g, left + (y != h g x).toNat) ∈ V := by
  simp only [told, mem_filterMap]
  constructor
  · rintro ⟨⟨g', left'⟩, mem, kept⟩
    cases y <;> cases label : h g' x <;> grind
  · exact fun mem => ⟨_, mem, by cases y <;> cases h g x <;> simp⟩

/-- With no limit on the rounds, a budget is just a count of wrong labels. -/
@[simp] theorem allows_iff {left} {f : X → Bool} {rounds} :
    Budget.Allows ⟨left, none⟩ f rounds ↔ rounds.countP (fun r => r.2 != f r.1) ≤ left := by
  simp [Budget.Allows]

/-- For fitting a later position's cap to what a guess leaves over. -/
theorem Achievable.mono {more} (achieved : Achievable h coins V cap) (le : cap ≤ more) :
    Achievable h coins V more :=
  achieved.imp fun _ ⟨valid, loses⟩ =>
    ⟨valid, fun g left mem rounds allowed => Rat.le_trans (loses g left mem rounds allowed) le⟩

/-- The lower bound for an example that changes nothing: the adversary may stop at once. -/
theorem Achievable.nonneg (achieved : Achievable h coins V cap) (nonempty : V ≠ []) : 0 ≤ cap := by
  obtain ⟨⟨g, left⟩, mem⟩ := exists_mem_of_ne_nil V nonempty
  obtain ⟨_, _, loses⟩ := achieved
  exact loses g left mem [] (by simp)

/-- A learner's first guess leaves a learner for the rest of the game. -/
theorem Achievable.first_guess (achieved : Achievable h coins V cap) (x) :
    ∃ p, IsGuess coins p ∧ ∀ y, Achievable h coins (told h V x y) (cap - cost p y) := by
  obtain ⟨chance, valid, loses⟩ := achieved
  refine ⟨chance [] x, valid _ _, fun y => ⟨guessing.update chance x y, fun _ _ => valid _ _, ?_⟩⟩
  intro g left mem rounds allowed
  have := loses g _ (mem_told.1 mem) ((x, y) :: rounds) (by
    simp only [allows_iff, countP_cons] at *
    cases y != h g x <;> simp <;> omega)
  have first : guessing.loss chance x y = cost (chance [] x) y := rfl
  rw [Player.total, first] at this
  grind

/-- Guess `p x` until a round costs something, and then hand over to that round's `later`. -/
def joined (p : X → Rat) (later : X → Bool → List (X × Bool) → X → Rat) :
    List (X × Bool) → X → Rat
  | [] => p
  | (x, y) :: history => if cost (p x) y = 0 then joined p later history else later x y history

/-- Conversely, a guess for each example and learners for what follows make a learner. -/
theorem achievable_of_guesses (nonneg : 0 ≤ cap) (guesses : ∀ x, ∃ p, IsGuess coins p ∧
    ∀ y, cost p y = 0 ∨ Achievable h coins (told h V x y) (cap - cost p y)) :
    Achievable h coins V cap := by
  obtain ⟨p, guessed⟩ := Classical.axiomOfChoice guesses
  have (round : X × Bool) : ∃ chance, (∀ history x, IsGuess coins (chance history x)) ∧
      (cost (p round.1) round.2 ≠ 0 → ∀ g left, (g, left) ∈ told h V round.1 round.2 →
        guessing.LosesAtMost (h g) chance ⟨left, none⟩ (cap - cost (p round.1) round.2)) := by
    obtain free | ⟨chance, valid, loses⟩ := (guessed round.1).2 round.2
    · exact ⟨fun _ => p, fun _ x => (guessed x).1, fun costs => absurd free costs⟩
    · exact ⟨chance, valid, fun _ => loses⟩
  obtain ⟨later, good⟩ := Classical.axiomOfChoice this
  refine ⟨joined p fun x y => later (x, y), fun history x => ?_,
    fun g left mem rounds allowed => ?_⟩
  · fun_induction joined p (fun x y => later (x, y)) history
    · exact (guessed x).1
    · assumption
    · exact (good _).1 _ _
  induction rounds with
  | nil => exact nonneg
  | cons round rounds ih =>
    obtain ⟨x, y⟩ := round
    simp only [allows_iff, countP_cons] at allowed ih
    show cost (p x) y + guessing.total
      (fun history => joined p (fun x y => later (x, y)) ((x, y) :: history)) rounds ≤ cap
    by_cases free : cost (p x) y = 0 <;> simp only [joined, free, if_true, if_false]
    · exact (Rat.zero_add _).symm ▸ ih (by omega)
    have := (good (x, y)).2 free g (left - (y != h g x).toNat)
      (mem_told.2 (by cases wrong : y != h g x <;> grind)) rounds
      (by cases wrong : y != h g x <;> simp [wrong] at allowed ⊢ <;> omega)
    grind

/-- For a label that is not legal: with no possible target, there is nothing to lose. -/
theorem achievable_nil (cap) : Achievable h coins [] cap :=
  ⟨fun _ _ => 0, by grind [IsGuess], nofun⟩

/-- The guess that loses nothing on the label `y`. -/
theorem exists_sure_guess (coins y) : ∃ p, IsGuess coins p ∧ cost p y = 0 ∧ cost p (!y) = 1 :=
  ⟨if y then 1 else 0, by cases y <;> grind [IsGuess, cost]⟩

/-- For `onward_cases`: if a label is not legal, the other changes nothing. -/
theorem told_other {x y} (illegal : told h V x y = []) : told h V x (!y) = V := by
  induction V with
  | nil => rfl
  | cons a V ih => cases y <;> grind [told]

/-- For `onward_cases`: some label always changes the position. -/
theorem told_ne {g left x} : told h ((g, left) :: V) x (!h g x) ≠ (g, left) :: V := by
  intro same
  have shorter : (told h V x (!h g x)).length ≤ V.length := length_filterMap_le ..
  cases left <;> simp [told] at same
  simp [told, same] at shorter
  omega

/-- On a unanimous example, a learner that hedges pays for it again and again. -/
theorem unanimous_round {x y least} (nonempty : V ≠ []) (same : told h V x (!y) = V)
    (forced : ∀ c, Achievable h coins (told h V x y) c → least ≤ c)
    (achieved : Achievable h coins V cap) : 1 + least ≤ cap := by
  refine Rat.not_lt.1 fun below => ?_
  have repeated (k : Nat) : ∀ c ≤ cap, Achievable h coins V c → k * (1 + least - cap) ≤ c := by
    induction k with
    | zero => exact fun c _ achieved => by simpa using achieved.nonneg nonempty
    | succ k ih =>
      intro c le achieved
      obtain ⟨p, _, rest⟩ := achieved.first_guess x
      have := forced _ (rest y)
      have : cost p (!y) = 1 - cost p y := by cases y <;> grind [cost]
      have := ih (c - cost p (!y)) (by grind) (same ▸ rest (!y))
      grind
  have gap : 0 < 1 + least - cap := by grind
  obtain ⟨k, large⟩ : ∃ k : Nat, cap / (1 + least - cap) < k := by
    refine ⟨((cap / (1 + least - cap)).floor + 1).toNat,
      Std.lt_of_lt_of_le (Rat.lt_floor_add_one _) ?_⟩
    exact Rat.intCast_le_intCast.2 (Int.self_le_toNat _)
  exact Rat.not_le.2 ((Rat.div_lt_iff gap).1 large) (repeated k cap Rat.le_refl achieved)

/-- An example changes nothing, or is unanimous with a legal wrong label, or leads two ways. -/
theorem onward_cases [DecidableEq H] (h : H → X → Bool) (nonempty : V ≠ []) (x) :
    (∃ y, onward h V x = [] ∧ told h V x y = []) ∨
    (∃ y, onward h V x = [y] ∧ told h V x (!y) = V) ∨ onward h V x = [false, true] := by
  obtain ⟨y, changes⟩ : ∃ y, told h V x y ≠ V := by
    obtain _ | ⟨⟨g, left⟩, V⟩ := V
    · contradiction
    · exact ⟨_, told_ne⟩
  have := @told_other H X h V x false
  have := @told_other H X h V x true
  simp only [onward, filter_cons, Bool.exists_bool]
  cases y <;> grind

theorem Proof.game_value : Statement.game_value := by
  refine fun H X _ h coins V cap nonempty => ⟨fun x least forced achieved => ?_, ?_⟩
  · obtain ⟨y, labels, _⟩ | ⟨y, labels, same⟩ | labels := onward_cases h nonempty x <;>
      rw [labels] at forced ⊢
    · exact achieved.nonneg nonempty
    · exact unanimous_round nonempty same (forced y (by simp)) achieved
    obtain ⟨p, valid, rest⟩ := achieved.first_guess x
    have := forced false (by simp) _ (rest false)
    have := forced true (by simp) _ (rest true)
    cases coins <;> simp [worth, cost, IsGuess] at * <;> grind
  refine fun nonneg examples => achievable_of_guesses nonneg fun x => ?_
  obtain ⟨most, le, rest⟩ := examples x
  have sure (y) (later : Achievable h coins (told h V x y) (cap - 1)) : ∃ p, IsGuess coins p ∧
      ∀ y, cost p y = 0 ∨ Achievable h coins (told h V x y) (cap - cost p y) := by
    obtain ⟨p, valid, costs⟩ := exists_sure_guess coins (!y)
    exact ⟨p, valid, fun z => by cases y <;> cases z <;> simp_all⟩
  obtain ⟨y, _, illegal⟩ | ⟨y, labels, _⟩ | labels := onward_cases h nonempty x
  · exact sure y (illegal ▸ achievable_nil _)
  all_goals simp only [labels, map, worth] at le rest
  · exact sure y ((rest y (by simp)).mono (by grind))
  by_cases cheap : ∃ y, most y ≤ cap - 1
  · exact cheap.elim fun y le => sure y ((rest y (by simp)).mono le)
  -- Otherwise only coins will do, and the guess leaves each label just what it needs.
  rw [Bool.exists_bool] at cheap
  refine ⟨max 0 (cap - most false), by grind [IsGuess], fun y => ?_⟩
  exact .inr ((rest y (by simp)).mono (by cases y <;> grind [cost]))

/-- Why one label leaves at most half of the volume. -/
theorem volume_succ (h : H → X → Bool) (V x q) :
    volume V (q + 1) = volume (told h V x false) q + volume (told h V x true) q := by
  simp only [volume, ← length_PAR]
  induction V with
  | nil => rfl
  | cons a V ih =>
    obtain ⟨g, _ | left⟩ := a <;> cases label : h g x <;>
      simp [told, label, length_PAR_succ, length_PAR_zero] at ih ⊢ <;> omega

/-- Predict so that a mistake leaves the smaller volume. -/
theorem Proof.volume_bound : Statement.volume_bound := by
  intro H X h V q small
  induction q generalizing V with
  | zero =>
    obtain _ | ⟨a, V⟩ := V
    · exact achievable_nil _
    · simp [volume, range_succ_eq_map] at small
  | succ q ih =>
    refine achievable_of_guesses (by have := @Rat.natCast_nonneg q; grind) fun x => ?_
    obtain ⟨y, smaller⟩ : ∃ y, volume (told h V x y) q < 2 ^ q := by
      rw [volume_succ h V x] at small
      exact Bool.exists_bool.2 (by omega)
    obtain ⟨p, valid, costs⟩ := exists_sure_guess false (!y)
    refine ⟨p, valid, fun z => ?_⟩
    obtain rfl | rfl : z = y ∨ z = !y := by cases z <;> simp
    · exact .inr ((ih _ smaller).mono (by grind))
    · exact .inl costs.1

/-- Let each member advise its own label. -/
theorem Proof.experts_are_hardest : Statement.experts_are_hardest := by
  rintro H X h coins V cap ⟨chance, valid, loses⟩
  let advice (x : X) (i : Nat) : Bool := V[i]?.any (h ·.1 x)
  let shown (rounds : List (X × Bool)) := rounds.map fun r => (advice r.1, r.2)
  refine ⟨fun history x => chance (shown history) (advice x), fun _ _ => valid _ _, ?_⟩
  intro g left mem rounds allowed
  obtain ⟨i, found⟩ := getElem?_of_mem mem
  have same (rounds) (chance : List ((Nat → Bool) × Bool) → (Nat → Bool) → Rat) :
      guessing.total (fun history x => chance (shown history) (advice x)) rounds =
        guessing.total chance (shown rounds) := by
    induction rounds generalizing chance with
    | nil => rfl
    | cons r rounds ih => exact congrArg (_ + ·) (ih (guessing.update chance (advice r.1) r.2))
  rw [same]
  refine loses i left (mem_map.2 ⟨((g, left), i), mem_zipIdx_iff_getElem?.2 found, rfl⟩) _ ?_
  simpa [shown, advice, found, Function.comp_def] using allowed
