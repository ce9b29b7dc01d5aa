"""How people put lasting things in Chinese."""

from curator.model.memory import MemoryType
from curator.transcripts.language.cues import Force, Language, Phrase, Shade, cue, marks

EXPLICIT, STRONG, FAIR, WEAK, FAINT = Force

_CLAUSE = r"(?:^|[，,；;：: ])"
_WITHIN = r"[^，,。；;]"
_DONT = r"(?:不要|别|不许|不准|不能|不得|不可以|禁止|严禁|请勿|不用)"
_DONT_WORDS = "不要 别 不许 不准 不能 不得 不可以 禁止 严禁 请勿 不用"
_RULES = r"(?:(?<!校验|验证|匹配|路由|游戏|计算)规则|规范|约定|记忆|备忘|RULEFILE|rules?|memory)"

_SHADES = {
    Shade.PRACTICE: marks(
        """测试 单测 用例 提交 推送 分支 合并 注释 文档 日志 命名 依赖 第三方 类型 架构 目录 脚本 命令 部署
        发布 发版 假数据 模拟数据 终端 迁移 种子 硬编码 写死 兼容 重构 规范 风格 缩进 异常 密钥 工单 框架
        逻辑 变量 驼峰 回复 回答 中文 英文 总结 包管理 表情 commit push mock lint emoji service controller
        TOOL"""
    ),
    Shade.SETTING: marks(
        """接口 版本 生产 线上 上线 环境 数据库 字段 编译 构建 打包 仓库 服务器 电脑 内网 代理 镜像 端口 缓存
        时区 时间 金额 单位 编码 公司 客户 团队 SYSTEM"""
    ),
    Shade.GENERAL: marks("所有 任何 一律 统一 每次 一直 一般 通常 基本 总是 老是 永远 都"),
    Shade.SCOPE: marks("我们 咱们 项目"),
    Shade.REASON: marks("因为 所以 否则 不然 免得 才行 才能"),
    Shade.CONTRAST: marks("而不是 只", rf"[，,] ?(?:不是|{_DONT})"),
    Shade.ASIDE: marks("注意 顺便 对了 其实 记得"),
    Shade.PRODUCT: marks(
        """按钮 页面 界面 弹窗 弹框 菜单 图标 卡片 列表 表格 下拉 输入框 侧边栏 导航 颜色 字体 样式 高度 宽度
        间距 居中 布局 动画 点击 滚动 显示 展示 隐藏 展开 选中 跳转 刷新 用户 玩家 图片 文字 默认 功能"""
    ),
    Shade.POINTING: marks(
        "这里 这行 这段 这块 这些 其他 其它 别的 现有 原有 原来 如图 看图", r"这个(?!项目|仓库|框架)"
    ),
    Shade.ERRAND: marks("帮我 现在 看下 看看 检查 改成 加个 修改"),
    Shade.EVENT: marks("报错 还是 失败 刚才 有问题 没反应"),
    Shade.TENTATIVE: marks("可能 也许 好像 似乎 大概 是不是 要不"),
    Shade.PASSING: marks("暂时 暂不 先不 先别 这次 本次 这一次 目前先 现在先 临时 今天"),
    Shade.QUESTION: marks(
        "为什么 为啥 如何 能不能 有没有 是否 咋", r"[?？]\W*$|[吗呢么]\W*$|吗[，,]|怎么(?!样)"
    ),
}

CHINESE = Language(
    has_spaces=False,
    shades=_SHADES,
    request=cue(
        EXPLICIT,
        MemoryType.CONSTRAINT,
        "记 规则 规范 约定 备忘 RULEFILE rule memory",
        rf"""(?:{_CLAUSE}|请|你|要|给我|帮我)(?:记住|牢记|切记|谨记)(?!密码|用户|登录|上次|状态|位置)|记下来|记一下
        |(?:写|加|记|存|放|补充|添加|更新|记录|保存)(?:到|进|入|在){_WITHIN}{{0,12}}{_RULES}
        |(?:加|写|新增|添加|定)(?:上)?(?:一)?[条个](?:新的?|全局)?(?:规则|规范|约定)|{_RULES}.{{0,12}}(?:写明|注明|写上|写清楚|加上)""",
    ),
    request_frame=Phrase(
        r"^.{0,40}?(?:写明|注明|写上|写清楚|(?:记住|牢记|切记|谨记)了?(?!这|它)|(?:规则|规范|约定|记一下|记下来|\.md)[里中]?[：:，,])[：:，,\s]*"
    ),
    request_topic=Phrase(r"把.{6,}(?:写|加|记|存)"),
    inquiry=Phrase(r"为什么|为啥|有没有|了吗|记住.{0,8}(?:功能|选项)"),
    cues=(
        cue(
            EXPLICIT,
            MemoryType.CONSTRAINT,
            "以后 今后 往后 后续 下次 从现在 从今 原则",
            rf"""(?:{_CLAUSE}|你|我们|请|希望|记得)(?:以后|今后|往后|下次)(?!再(?:说|做|改|加|弄|考虑|处理|优化)|可能|也许|会|还[会要]|有|打开|进入|登录)
            |后续{_WITHIN}{{0,10}}(?:都|一律|统一)|从(?:现在|今天?)(?:开始|起|以后)|原则(?:上|是)""",
        ),
        cue(
            STRONG,
            MemoryType.CONSTRAINT,
            "永远 一律 绝对 千万 任何 严禁 始终 总是 每次 从不 从来",
            rf"""永远(?:都)?(?:不要|别|不能|用|使用|要)|一律|严禁|(?:绝对|千万){_DONT}|任何(?:时候|情况)
            |(?:{_CLAUSE}|请|要)(?:始终|总是)(?:使用|用|保持|先|以)|我们从(?:来)?不
            |每次.{{0,20}}(?:都要|都得|都必须|必须|记得|都先|要先|都需要)""",
        ),
        cue(
            STRONG,
            MemoryType.PREFERENCE,
            "喜欢 习惯 偏好 倾向 讨厌",
            r"我(?:们|个人)?(?:一般|比较|更|还是|不|不太)*(?:喜欢|习惯|偏好|倾向于?|讨厌)(?!这|那|第|你)",
        ),
        cue(
            FAIR,
            MemoryType.PREFERENCE,
            "中文 英文 汉语 英语 简洁 简短",
            rf"(?:用|说|使用|讲)(?:简体)?(?:中文|英文|汉语|英语)|(?:中文|英文)(?:回答|回复|交流|注释)"
            rf"|(?:注释|回复|回答){_WITHIN}{{0,4}}(?:中文|英文|简洁|简短)",
        ),
        cue(
            FAIR,
            MemoryType.DECISION,
            "我们 咱们 项目 团队 公司 仓库 统一 决定 规范 约定",
            r"""(?:我们|咱们|项目|团队|公司|仓库)(?:里|中|这边)?(?:现在|已经|一直|都|只|是|不|不再)*(?:用的是|使用的是|采用|用|使用|支持|改用)(?!户|到|了|这|那)
            |(?<![无不])统一(?!一下|改|成)|(?:我们|已经)决定|(?:规范|约定|习惯)是""",
        ),
        cue(
            WEAK,
            MemoryType.CONSTRAINT,
            "所有 全部 任何 每个 都 必须 务必 一定要 只能 禁止 不允许 不需要 不用 放在 写在",
            r"(?:所有|全部|任何|每个|凡是).{1,20}都|必须|务必|禁止|不允许|都要(?:在|用|放|写|先)"
            r"|(?:都|要|应该)(?:放|写)在|不(?:需要|用)(?:考虑|兼容|支持|帮我|给我)",
        ),
        cue(
            FAIR,
            MemoryType.CONSTRAINT,
            _DONT_WORDS,
            rf"{_DONT}(?:再|总是|老是|每次|自动|擅自|随便|随意|主动|自作主张|私自)",
        ),
        cue(
            WEAK,
            MemoryType.CONSTRAINT,
            _DONT_WORDS + " 一定要 只能 尽量 避免 优先 记得",
            rf"(?:{_CLAUSE}|请|也|就|你|端|里){_DONT}(?!了|管)|一定要|只能用|尽量|避免|优先|记得",
        ),
        cue(
            WEAK,
            MemoryType.DECISION,
            "用",
            r"用 ?(?:CODE|TOOL).{0,12}(?:而不是|不要用|别用|不用|代替|替代|就行|就好|来?管理)"
            r"|^(?:请|就|要)?使?用 ?TOOL|(?:相关|之类|这类)的?.{{0,8}}(?:直接|都)用",
        ),
        cue(
            WEAK,
            MemoryType.PROCEDURE,
            "前 后",
            r"(?:提交|推送|发布|发版|合并|部署|上线|改完|写完)(?:代码)?(?:之|以)?[前后].{0,6}(?:先|要|记得|必须|需要)",
        ),
        cue(
            FAIR,
            MemoryType.FACT,
            "我 废弃 弃用 故意 项目 生成",
            rf"""我(?:的?(?:电脑|系统|环境|机器)|这边|本地)?(?:用的是|使用的是|是) ?(?:SYSTEM|TOOL)
            |已经?(?:废弃|弃用)|是故意的
            |(?:这|项目)(?:只|就)?是一?个{_WITHIN}{{1,10}}项目|是{_WITHIN}{{0,6}}生成的|是我(?:自己|本人)
            |我自己(?:会|来|手动|启动|运行|提交|部署|测试)""",
        ),
        cue(
            WEAK,
            MemoryType.FACT,
            "是 在 支持 共用",
            r"[用存放走]的是|(?:部署|运行|跑|保存)在(?!哪)|[只不](?:需要?|要)?支持|是因为|都是|共用|是 ?(?:CODE|TOOL)",
        ),
        cue(FAINT, MemoryType.FACT, "是 要", r"(?<![还但可就])是|(?<![想主])要"),
    ),
)
